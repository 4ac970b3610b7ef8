//! The selection's figures, as fields to type in.

use egui::Ui;
use itertools::Itertools;

use super::{section, tool_options};
use crate::check::Tally;
use crate::check::way::calls_of;
use crate::editor::{Arrangement, Tool};
use crate::geometry::{Point, point};
use crate::model::{LotIndex, Placement, Quantity};
use crate::summary;
use crate::ui::cached::{Cached, Same};
use crate::ui::form::{Form, deck_options};
use crate::ui::{App, Command, dialogs, theme};
use crate::wording::{counted, one_line, square_metres, thousands};

#[derive(Default)]
pub(super) struct State {
    selection: Cached<Same<[Placement]>, Digest>,
}

/// What the selected units have in common.
#[derive(Clone, Copy)]
struct Digest {
    tally: Tally,
    lot: Option<LotIndex>,
    heading: Option<f64>,
    locked: usize,
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    match app.editor.tool() {
        Tool::Select if app.editor.selection().units.is_empty() => plan(ui, app),
        Tool::Select => selection(ui, app),
        _ => tool_options::show(ui, app),
    }
}

fn plan(ui: &mut Ui, app: &mut App) {
    let editor = &app.editor;
    let leg = editor.filter().leg.unwrap_or_else(|| summary::fullest_leg(editor.committed()));
    let tally = editor.committed().aboard(leg);
    section(ui, "Plan");
    ui.heading(one_line(editor.plan().title()));
    Form::inspect(ui, "plan", |form| {
        form.fact("Ship", one_line(&editor.plan().ship.name));
        editor.plan().revision.iter().for_each(|revision| form.fact("Revision", one_line(revision)));
        form.fact(if editor.filter().leg.is_some() { "Totals" } else { "Fullest" }, editor.plan().leg_name(leg));
        form.fact("Units", thousands(tally.units));
        form.fact("Weight", tally.weight_text());
        form.fact("CEU", thousands(tally.ceu.round() as usize));
        form.fact("Electric", tally.electric_text());
        if let Some(score) = app.background.score.as_ref().filter(|score| score.blocks > 0) {
            form.fact("Blocks", format!("{}, with {}", thousands(score.blocks), counted(score.crumbs, "crumb")));
            if score.ports_a_deck > 0.0 {
                form.fact("Ports a deck", format!("{:.1}", score.ports_a_deck));
            }
            form.fact("Worst list", score.heel_text());
        }
    });
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        [Command::Totals, Command::Directions].into_iter().for_each(|command| app.button(ui, command, None))
    });
    if app.editor.plan().unit_count() == 0 {
        ui.add_space(10.0);
        ui.weak("Pick cargo on the left, then click on a deck to place it. Or enter the ports, import the bookings and stow them all.");
        app.button(ui, Command::ImportCargo, None);
    }
}

fn selection(ui: &mut Ui, app: &mut App) {
    let (units, plan) = (app.editor.selection().units.clone(), app.editor.plan().clone());
    let digest = *app.panels.inspector.selection.get(Same(units.clone()), || Digest {
        tally: Tally::of(app.editor.committed(), units.iter().copied()),
        lot: units.iter().map(|placement| placement.unit.lot).all_equal_value().ok(),
        heading: units.iter().map(|placement| placement.unit.pose.heading).all_equal_value().ok(),
        locked: units.iter().filter(|placement| placement.unit.locked).count(),
    });
    section(ui, "Selection");
    ui.heading(if units.len() == 1 { format!("Unit {}", units[0].unit.id) } else { counted(units.len(), "unit") });
    ui.label(digest.lot.map_or("Several lots".into(), |lot| one_line(&plan.lots[lot].full_title())));
    ui.weak(match (units.len(), digest.lot) {
        (1, Some(lot)) => format!("{}  {}", plan.lots[lot].figures_text(), plan.lots[lot].route()),
        _ => format!("{}, {}", digest.tally.weight_text(), square_metres(digest.tally.area)),
    });
    if let Some(facts) = digest.lot.map(|lot| plan.lots[lot].facts_text()).filter(|facts| !facts.is_empty()) {
        ui.weak(facts);
    }
    ui.add_space(4.0);
    if let Some(arrangement) = ui.add_enabled_ui(digest.locked < units.len(), |ui| fields(ui, app, digest)).inner {
        app.editor.arrange(arrangement);
        ui.ctx().request_repaint();
    }
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        app.button(ui, Command::Turn(90.0), Some("Turn 90°"));
        app.button(ui, Command::Arrange(Arrangement::Reverse), None);
        app.button(ui, Command::Lock, Some(if digest.locked == units.len() { "Unlock" } else { "Lock" }));
        app.button(ui, Command::Repeat, Some("Repeat…"));
        if let Some(lot) = digest.lot.filter(|_| ui.button("Edit the lot…").clicked()) {
            app.ask(dialogs::EditLot::existing(&plan, lot));
        }
        app.button(ui, Command::Delete, None);
    });
    way_out(ui, app);
    if digest.locked > 0 {
        ui.weak(format!("{} locked", counted(digest.locked, "unit")));
    }
}

/// Gives the change that was typed, if any.
fn fields(ui: &mut Ui, app: &App, digest: Digest) -> Option<Arrangement> {
    let (selection, ship) = (app.editor.selection(), &app.editor.plan().ship);
    let (first, is_single) = (selection.units[0], selection.units.len() == 1);
    // A single unit's figures follow it through a drag.
    let live = app.editor.carry().map(|carry| carry.anchor()).filter(|held| is_single && held.unit.id == first.unit.id);
    let live = live.unwrap_or(first);
    let centre: Option<Point> = selection.extent.map(|(_, bounds)| {
        if is_single { live.unit.pose.at } else { bounds.centre().map(|metres| crate::wording::rounded(metres, 3)) }
    });
    let mut change = None;
    Form::inspect(ui, (first.unit.id, selection.units.len()), |form| {
        if let Some(centre) = centre {
            let (mut deck, Point { mut x, mut y }) = (live.deck, centre);
            if form.choice("Deck", &mut deck, deck_options(ship)) {
                change = Some(Arrangement::ToDeck(deck));
            }
            if form.number("x", &mut x, Quantity::COORDINATE) | form.number("y", &mut y, Quantity::COORDINATE) {
                change = Some(Arrangement::Shift(point(x, y) - centre));
            }
        }
        let (mut heading, mut turn) = (if is_single { Some(live.unit.pose.heading) } else { digest.heading }, None);
        if form.optional("Heading", &mut heading, Quantity::HEADING) {
            change = heading.map(Arrangement::Face);
        }
        if form.optional("Turn by", &mut turn, Quantity::HEADING) {
            change = turn.map(|angle| Arrangement::Turn(angle % 360.0));
        }
        if let Some(station) = centre.map(|centre| ship.station(centre.x)).filter(|station| !station.is_empty()) {
            form.fact("Place", station);
        }
    });
    change
}

/// Says in words what the canvas draws of a single unit's way out.
fn way_out(ui: &mut Ui, app: &mut App) {
    let Some((port, route)) = app.background.route(&app.editor) else { return };
    let (plan, mut chosen) = (app.editor.plan(), None);
    section(ui, if port.is_some() { "Way to the quay" } else { "Way to the quay, on the empty ship" });
    ui.horizontal_wrapped(|ui| {
        for own in calls_of(app.editor.committed(), app.editor.selection().units[0].unit.lot).into_iter().flatten() {
            let text = format!("At {}", one_line(&plan.ports[own].id));
            chosen = chosen.or(ui.selectable_label(port == Some(own), text).clicked().then_some(own));
        }
    });
    match &route.blockage {
        Some(blockage) => {
            ui.colored_label(theme::palette(ui).finding, format!("Blocked: {}.", blockage.describe(plan)));
        }
        None => {
            let decks = route.drives.iter().map(|drive| &plan.ship.decks[drive.deck].id).join(", ");
            let changes = match route.drives.iter().map(|drive| drive.reversals.len()).sum() {
                0 => "no change".into(),
                count => counted(count, "change"),
            };
            ui.label(format!("Clear, by deck {decks}, with {changes} of direction."));
        }
    }
    app.background.chosen_port = chosen.or(app.background.chosen_port);
    app.button(ui, Command::PlayWay, Some(if app.is_on(Command::PlayWay) { "Stop" } else { "Play it" }));
    ui.weak("Only cargo that stays aboard through the port can be in the way.");
}
