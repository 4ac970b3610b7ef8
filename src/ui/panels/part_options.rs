//! The fields of the part of the ship that is chosen.

use egui::{TextEdit, Ui};

use super::section;
use crate::editor::{Arrangement, Notice};
use crate::geometry::Segment;
use crate::model::{Limits, Panel, PanelPosition, Part, PartKind, Quantity, Ramp, RampEnd, Ship, unused_id};
use crate::ui::form::{Form, named, parse_points, points_text};
use crate::ui::{App, Command};
use crate::wording::metres;

/// A text field with more lines than this would slow every frame.
const MOST_TYPED_CORNERS: usize = 2_000;

/// No more sides of a landing than this are offered for its mouth.
const MOST_SIDES: usize = 24;

pub(super) fn show(ui: &mut Ui, app: &mut App, part: Part) {
    let ship = app.editor.plan().ship.clone();
    let (deck, index) = (&ship.decks[part.deck], part.index);
    section(ui, &format!("{} on deck {}", part.kind.name(), deck.id));
    match part.kind {
        PartKind::Outline | PartKind::Hole => {}
        PartKind::Obstacle => edit(
            ui,
            app,
            part,
            &deck.obstacles[index],
            |ship| &mut ship.decks[part.deck].obstacles[index],
            |form, own| {
                form.text("Name", &mut own.id);
            },
        ),
        PartKind::Zone => edit(
            ui,
            app,
            part,
            &deck.zones[index],
            |ship| &mut ship.decks[part.deck].zones[index],
            |form, own| {
                form.text("Name", &mut own.id);
                form.row("Cargo", |form| form.ui.checkbox(&mut own.keep_clear, "Keep clear"));
                limit_fields(form, &mut own.limits);
            },
        ),
        PartKind::Panel => {
            edit(ui, app, part, &deck.panels[index], |ship| &mut ship.decks[part.deck].panels[index], panel_fields)
        }
        PartKind::Landing => edit(
            ui,
            app,
            part,
            &ship.ramps[index],
            |ship| &mut ship.ramps[index],
            |form, own| ramp_fields(form, own, &ship, &deck.id),
        ),
    }
    ui.horizontal_wrapped(|ui| {
        let is_outline = part.kind == PartKind::Outline;
        app.button(
            ui,
            Command::Arrange(Arrangement::Mirror),
            Some(if is_outline { "Mirror the port half" } else { "Add its mirror image" }),
        );
        if !is_outline {
            app.button(ui, Command::Delete, Some("Remove"));
        }
    });

    let Some(ring) = ship.ring(part).filter(|ring| ring.points().len() <= MOST_TYPED_CORNERS) else { return };
    ui.weak("Corners, as x y in metres:");
    match corners_field(ui, (part, app.editor.revision()), points_text(ring.points(), "\n"), "Apply")
        .map(|text| parse_points(&text))
    {
        Some(Ok(points)) => app.editor.set_part_ring(points),
        Some(Err(cause)) => app.tell(Notice::Refused(format!("The ring was refused: {cause}."))),
        None => {}
    }
}

/// Shows `fields` for a copy of `old`, and puts that in its `place` if it was changed.
fn edit<T: Clone + PartialEq>(
    ui: &mut Ui,
    app: &mut App,
    part: Part,
    old: &T,
    place: impl FnOnce(&mut Ship) -> &mut T,
    fields: impl FnOnce(&mut Form, &mut T),
) {
    let mut new = old.clone();
    Form::inspect(ui, part, |form| fields(form, &mut new));
    if new != *old {
        app.editor.change_ship(&format!("Edit the {}", part.kind.name().to_lowercase()), |ship| *place(ship) = new);
    }
}

/// Gives the text when its button is pressed. What was typed is kept for as long as `subject` stays the same.
pub(super) fn corners_field(
    ui: &mut Ui,
    subject: impl std::hash::Hash + std::fmt::Debug,
    shown: String,
    button: &str,
) -> Option<String> {
    let (id, subject) = (ui.scope_id().with("corners"), egui::Id::unique(subject));
    let typed = ui.data(|data| data.get_temp::<(egui::Id, String)>(id)).filter(|(own, _)| *own == subject);
    let mut text = typed.map_or(shown.clone(), |(_, text)| text);
    let field =
        TextEdit::multiline(&mut text).desired_rows(4).desired_width(f32::INFINITY).hint_text("20 5\n24 5\n24 8");
    if egui::ScrollArea::vertical()
        .id_salt("corners")
        .max_height(120.0)
        .show(ui, |ui| named(ui.add(field), "Corners").changed())
        .inner
    {
        ui.data_mut(|data| data.insert_temp(id, (subject, text.clone())));
    }
    ui.add_enabled(text != shown, egui::Button::new(button)).clicked().then_some(text)
}

pub(super) fn limit_fields(form: &mut Form, limits: &mut Limits) {
    form.optional("Clear height", &mut limits.clear_height, Quantity::CLEAR_SIZE);
    form.optional("Deck load", &mut limits.max_load, Quantity::DECK_LOAD);
    form.optional("Axle load", &mut limits.max_axle_load, Quantity::AXLE_LOAD);
}

fn panel_fields(form: &mut Form, panel: &mut Panel) {
    form.text("Name", &mut panel.id);
    form.number("Depth", &mut panel.depth, Quantity::GAP);
    let mut removed = None;
    for (index, position) in panel.positions.iter_mut().enumerate() {
        form.text(&format!("Position {}", index + 1), &mut position.id);
        form.number(&format!("Lift {}", index + 1), &mut position.lift, Quantity::CLEAR_SIZE);
        form.row("", |form| {
            form.ui.checkbox(&mut position.stowed, "Stowed");
            removed = removed.or((index != panel.setting && form.ui.small_button("Drop").clicked()).then_some(index));
        });
    }
    if let Some(index) = removed {
        panel.positions.remove(index);
        panel.setting -= usize::from(index < panel.setting);
    }
    if form.row("", |form| form.ui.button("Add a position").clicked()) {
        let id = unused_id("position ", panel.positions.iter().map(|position| &position.id));
        panel.positions.push(PanelPosition { id, lift: 0.4, stowed: false });
    }
}

fn ramp_fields(form: &mut Form, ramp: &mut Ramp, ship: &Ship, on_deck: &str) {
    form.text("Name", &mut ramp.id);
    form.fact("From deck", &ramp.from.deck);
    let mut to = ramp.to.as_ref().map(|to| to.deck.clone());
    let decks = ship
        .decks
        .iter()
        .rev()
        .filter(|deck| deck.id != ramp.from.deck)
        .map(|deck| (Some(deck.id.clone()), format!("Deck {}", deck.id)));
    if form.choice("To", &mut to, [(None, "The quay".to_owned())].into_iter().chain(decks)) {
        // The far landing starts as a copy of this one, to be moved on its own deck.
        let end = ramp.to.clone().unwrap_or_else(|| RampEnd::new("", ramp.from.landing.clone()));
        ramp.to = to.map(|deck| RampEnd { deck, ..end });
    }
    if let Some(end) = ramp.ends_mut().find(|end| end.deck == on_deck) {
        mouth_field(form, end);
    }
    form.optional("Width", &mut ramp.width, Quantity::CLEAR_SIZE);
    form.optional("Clear height", &mut ramp.clear_height, Quantity::CLEAR_SIZE);
    form.optional("Most weight", &mut ramp.max_weight, Quantity::WEIGHT);
}

/// The sides of a landing, each named for the way that it faces.
fn mouth_field(form: &mut Form, end: &mut RampEnd) {
    let centre = end.landing.bounds().centre();
    let name = |side: Segment| {
        let (along, off) = (side.vector().abs(), side.at(0.5) - centre);
        let facing = match along.y > along.x {
            true => {
                if off.x < 0.0 {
                    "Aft"
                } else {
                    "Forward"
                }
            }
            false => {
                if off.y < 0.0 {
                    "Starboard"
                } else {
                    "Port"
                }
            }
        };
        format!("{facing}, {}", metres(side.vector().length()))
    };
    let is_given = |side: &Segment| end.mouth.is_some_and(|given| given.at(0.5).distance(side.at(0.5)) < 0.01);
    let sides = end.sides().filter(|side| end.has_side(*side) && !is_given(side)).take(MOST_SIDES).chain(end.mouth);
    let options: Vec<_> = sides.map(|side| (Some(side), name(side))).collect();
    form.choice("Mouth", &mut end.mouth, [(None, "The likeliest".to_owned())].into_iter().chain(options));
}
