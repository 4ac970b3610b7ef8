//! A row of pillars, and the holds and frames.

use egui::Ui;

use super::{Dialog, Next, Refusal, buttons, list_height};
use crate::editor::Editor;
use crate::geometry::point;
use crate::model::{DeckIndex, Frames, Hold, PillarRow, Quantity, Ship, unused_id};
use crate::ui::App;
use crate::ui::form::{Form, deck_options};

pub(in crate::ui) struct Pillars {
    deck: DeckIndex,
    row: PillarRow,
}

impl Pillars {
    pub fn new(editor: &Editor) -> Self {
        let row = PillarRow { first: point(12.8, 5.4), spacing: 12.8, count: 10, size: 0.6, both_sides: true };
        Self { deck: editor.ship_state().deck, row }
    }
}

impl Dialog for Pillars {
    fn title(&self) -> String {
        "Lay a row of pillars".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let (ship, row) = (&app.editor.plan().ship, &mut self.row);
        let is_valid = Form::grid(ui, "pillars", |form| {
            form.choice("Deck", &mut self.deck, deck_options(ship));
            form.number("First x", &mut row.first.x, Quantity::COORDINATE);
            form.number("y", &mut row.first.y, Quantity::COORDINATE);
            form.number("Spacing", &mut row.spacing, Quantity::VEHICLE_SIZE);
            let mut count = Some(row.count).filter(|&count| count > 0);
            form.count("Pillars", &mut count, "in the row");
            row.count = count.unwrap_or(0);
            form.number("Side", &mut row.size, Quantity::VEHICLE_SIZE);
            form.row("", |form| form.ui.checkbox(&mut row.both_sides, "On both sides of the centreline"));
        });
        buttons(ui, "Lay them", is_valid && self.row.count > 0, || {
            app.editor.edit_ship("Lay pillars", |ship| ship.add_pillars(self.deck, self.row));
            Next::Close
        })
    }
}

pub(in crate::ui) struct Holds {
    holds: Vec<Hold>,
    origin: f64,
    spacing: Option<f64>,
    refusal: Refusal,
}

impl Holds {
    pub fn new(ship: &Ship) -> Self {
        let (origin, spacing) =
            (ship.frames.map_or(0.0, |frames| frames.origin), ship.frames.map(|frames| frames.spacing));
        Self { holds: ship.holds.clone(), origin, spacing, refusal: Refusal::default() }
    }

    fn fields(&mut self, form: &mut Form) {
        form.optional("Frame spacing", &mut self.spacing, Quantity::FRAME_SPACING);
        form.number("Frame 0 at x", &mut self.origin, Quantity::COORDINATE);
        let mut removed = None;
        for (index, hold) in self.holds.iter_mut().enumerate() {
            form.row("Hold", |form| {
                form.field(&format!("Name of hold {}", index + 1), hold.id.clone(), 60.0, |text| {
                    Ok(text.trim().to_owned())
                })
                .into_iter()
                .for_each(|id| hold.id = id);
                for (name, end) in [("from x", &mut hold.from), ("to x", &mut hold.to)] {
                    let mut value = Some(*end);
                    form.ui.weak(name);
                    form.bare_number(&format!("Hold {}, {name}", index + 1), &mut value, Quantity::COORDINATE, false);
                    *end = value.unwrap_or(*end);
                }
                removed = removed.or(form.ui.button("Remove").clicked().then_some(index));
            });
        }
        removed.into_iter().for_each(|index| drop(self.holds.remove(index)));
        if form.row("", |form| form.ui.button("Add a hold").clicked()) {
            let from = self.holds.iter().map(|hold| hold.to).fold(0.0, f64::max);
            self.holds.push(Hold { id: unused_id("", self.holds.iter().map(|hold| &hold.id)), from, to: from + 50.0 });
        }
    }
}

impl Dialog for Holds {
    fn title(&self) -> String {
        "Holds and frames".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let area = egui::ScrollArea::vertical().max_height(list_height(ui, 40.0));
        let is_valid = area.show(ui, |ui| Form::grid(ui, "holds", |form| self.fields(form))).inner;
        self.refusal.show(ui);
        buttons(ui, "Apply", is_valid, || {
            let frames = self.spacing.map(|spacing| Frames { origin: self.origin, spacing });
            let ship = Ship { holds: self.holds.clone(), frames, ..Ship::clone(&app.editor.plan().ship) };
            self.refusal.of(app.editor.edit("Change holds and frames", |plan| plan.set_ship(ship)))
        })
    }
}
