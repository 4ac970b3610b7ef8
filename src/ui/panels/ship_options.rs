//! The ship editor's panel: the decks, and what can be drawn on them.

use egui::{Button, Ui};

use super::{part_options, section};
use crate::editor::{Drawn, Notice, Spot, Tool};
use crate::geometry::{Bounds, Ring, point};
use crate::model::{Deck, Lot, PartKind, Quantity};
use crate::ui::form::{Form, deck_options, parse_points};
use crate::ui::{App, Command};

impl App {
    /// On the deck in the middle of the view.
    pub(in crate::ui) fn start_editing_ship(&mut self) {
        let (layout, view) = (self.editor.layout(), self.canvas.camera.visible());
        if !layout.deck_bounds(self.editor.ship_state().deck).meets(view) {
            self.editor.choose_deck(layout.spot(view.centre()).deck);
        }
        self.editor.select([]);
        self.editor.set_tool(Tool::Ship { draws: None });
    }

    /// In a rectangle of the lot's size, which is shown in the margin over the top deck.
    pub(in crate::ui) fn start_drawing_footprint(&mut self, lot: &Lot) {
        self.canvas.before_footprint.get_or_insert(self.canvas.camera);
        let (layout, deck) = (self.editor.layout(), self.editor.layout().rows()[0]);
        let top = layout.deck_bounds(deck);
        let centre: Spot = layout.on_deck(deck, point(top.centre().x, top.max.y + layout.spacing() / 2.0).round());
        self.canvas.camera.fit(Bounds::centred(layout.on_sheet(centre), point(lot.length, lot.width) * 1.3));
        self.editor.set_tool(Tool::Ship { draws: Some(Drawn::Footprint { lot: lot.id.clone(), centre }) });
        self.tell(Notice::Done("Click the footprint's corners within the rectangle. The nose is to the right.".into()));
    }
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let Tool::Ship { draws } = app.editor.tool().clone() else { return };
    if let Some(Drawn::Footprint { lot, .. }) = &draws {
        section(ui, "Footprint");
        ui.label(format!("Click the corners of lot {lot} within its rectangle, and press Enter."));
        return;
    }
    section(ui, "Draw");
    ui.horizontal_wrapped(|ui| {
        let kinds = PartKind::ALL.map(|kind| (Drawn::Part(kind), kind.name()));
        for (drawn, name) in kinds.into_iter().chain([(Drawn::Hold, "Hold")]) {
            let is_on = draws.as_ref() == Some(&drawn);
            if ui.add(Button::new(name).selected(is_on)).clicked() {
                app.editor.set_tool(Tool::Ship { draws: (!is_on).then_some(drawn) });
            }
        }
        app.button(ui, Command::Pillars, Some("Pillars…"));
        app.button(ui, Command::StabilityTables, None);
    });
    match (draws, app.editor.ship_state().part) {
        (Some(_), _) => typed_ring(ui, app),
        (None, Some(part)) if part.kind != PartKind::Outline => part_options::show(ui, app, part),
        (None, part) => {
            deck(ui, app);
            part.into_iter().for_each(|part| part_options::show(ui, app, part));
        }
    }
    if app.canvas.scan.is_some() && ui.button("Put the scan away").clicked() {
        app.canvas.scan = None;
    }
}

fn typed_ring(ui: &mut Ui, app: &mut App) {
    let deck = app.editor.ship_state().deck;
    ui.weak(format!(
        "Drag a rectangle, click each corner, or type the corners for deck {}:",
        app.editor.plan().ship.decks[deck].id
    ));
    if let Some(text) = part_options::corners_field(ui, "new", String::new(), "Add") {
        let ring = parse_points(&text).and_then(|points| Ring::new(points).map_err(|fault| format!("it {fault}")));
        match ring {
            Ok(ring) => app.editor.add_drawn(deck, ring),
            Err(cause) => app.tell(Notice::Refused(format!("The ring was refused: {cause}."))),
        }
    }
}

fn deck(ui: &mut Ui, app: &mut App) {
    let (ship, index) = (app.editor.plan().ship.clone(), app.editor.ship_state().deck);
    let (old, rows) = (&ship.decks[index], ship.decks_from_top());
    let (mut name, mut chosen, mut id, mut floor, mut limits) =
        (ship.name.clone(), index, old.id.clone(), old.floor, old.limits);
    section(ui, "Ship and deck");
    Form::inspect(ui, ("deck", index), |form| {
        form.text("Ship", &mut name);
        form.choice("Deck", &mut chosen, deck_options(&ship));
        form.text("Its name", &mut id);
        form.optional("Floor", &mut floor, Quantity::FLOOR);
        part_options::limit_fields(form, &mut limits);
    });
    if id != old.id {
        app.editor.change("Rename the deck", |plan| plan.rename_deck(index, id));
    }
    if (&name, floor, limits) != (&ship.name, old.floor, old.limits) {
        app.editor.change_ship("Edit the deck", |ship| {
            (ship.name, ship.decks[index].floor, ship.decks[index].limits) = (name, floor, limits)
        });
    }

    let (row, editor) = (app.editor.layout().row_of(index), &mut app.editor);
    let mut shown = (chosen != index).then_some(chosen);
    ui.horizontal_wrapped(|ui| {
        for (label, new) in [("Add", Deck::new("", old.outline.clone())), ("Copy", old.clone())] {
            if ui.button(label).clicked() {
                shown = editor.edit_ship("Add a deck", |ship| Ok(ship.add_deck(new)));
            }
        }
        for (label, other) in [("Up", row.checked_sub(1).map(|row| &rows[row])), ("Down", rows.get(row + 1))] {
            if let (true, Some(&other)) = (ui.add_enabled(other.is_some(), Button::new(label)).clicked(), other) {
                shown = editor.change_ship("Reorder the decks", |ship| ship.swap_decks(index, other)).then_some(other);
            }
        }
        if ui.add_enabled(rows.len() > 1, Button::new("Remove the deck")).clicked() {
            editor.change_ship("Remove the deck", |ship| ship.remove_deck(index));
        }
    });
    if let Some(deck) = shown {
        app.editor.choose_deck(deck);
        app.show_deck(deck);
    }
}
