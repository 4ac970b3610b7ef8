//! The settings of the tool in hand.

use egui::Ui;
use itertools::Itertools;

use super::section;
use crate::editor::{FillSettings, Scope, Tool};
use crate::fill::{End, FillOptions};
use crate::model::{Lot, Quantity};
use crate::ui::form::Form;
use crate::ui::{App, Command, dialogs};
use crate::wording::{one_line, sentence};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let mut tool = app.editor.tool().clone();
    let before = tool.clone();
    match &mut tool {
        Tool::Select => {}
        Tool::Place { lot, heading } => {
            section(ui, "Place");
            lot_heading(ui, app, lot);
            Form::inspect(ui, "place", |form| {
                form.number("Heading", heading, Quantity::HEADING);
            });
            ui.weak("Click on a deck for each unit. Hatched places cannot take it.");
        }
        Tool::Ship { .. } => return super::ship_options::show(ui, app),
        Tool::Fill { lot, settings } => {
            section(ui, "Fill");
            lot_heading(ui, app, lot);
            fill_fields(ui, settings);
            app.panels.fill = FillSettings { options: FillOptions { stop_at: None, ..settings.options }, ..*settings };
            app.button(ui, Command::Enquiry, None);
        }
        Tool::Work { port, done } => super::work_options::show(ui, app, port, done),
        Tool::Split => {
            section(ui, "Split");
            ui.weak("Draw a line across a block. Its smaller part then follows the pointer until you click.");
            app.button(ui, Command::SplitCount, None);
        }
        Tool::Area => {
            section(ui, "Area");
            ui.weak("Drag a rectangle, or click a hold. Then keep it free, direct cargo to it, or stow cargo there at once.");
            app.button(ui, Command::Directions, None);
        }
        Tool::Measure => {
            section(ui, "Measure");
            ui.weak("Drag between two points. The ends snap to corners and edges of cargo and structure.");
            crate::ui::canvas::scan_scale_fields(ui, app);
            return;
        }
        Tool::Panels { position } => {
            section(ui, "Liftable panels");
            ui.label("A click, or a box, sets panels to:");
            ui.radio_value(position, None, "Their next position");
            let panels = app.editor.plan().ship.decks.iter().flat_map(|deck| &deck.panels);
            for name in panels.flat_map(|panel| &panel.positions).map(|position| &position.id).unique().take(12) {
                ui.radio_value(position, Some(name.clone()), sentence(name));
            }
            ui.weak("A setting holds for the whole voyage. A loaded panel will not move.");
        }
    }
    if tool != before {
        app.editor.set_tool(tool);
    }
}

fn lot_heading(ui: &mut Ui, app: &mut App, in_hand: &Lot) {
    let plan = app.editor.plan();
    let own = plan.lot_index(&in_hand.id);
    let lot = own.map_or(in_hand, |index| &plan.lots[index]);
    ui.heading(one_line(lot.title()));
    ui.weak(format!("{}  {}", lot.figures_text(), lot.route()));
    if ui.button(if own.is_some() { "Edit the lot…" } else { "Book as a lot…" }).clicked() {
        app.ask(
            own.map_or_else(|| dialogs::EditLot::like(lot.clone()), |index| dialogs::EditLot::existing(plan, index)),
        );
    }
    ui.add_space(4.0);
}

fn fill_fields(ui: &mut Ui, settings: &mut FillSettings) {
    let options = &mut settings.options;
    Form::inspect(ui, "fill", |form| {
        let scopes = [(Scope::Hold, "A hold"), (Scope::Deck, "A deck"), (Scope::Polygon, "A polygon")];
        form.choice("Click fills", &mut settings.scope, scopes.map(|(scope, name)| (scope, name.into())));
        form.choice("Facing", &mut options.faces_aft, [(false, "The bow".into()), (true, "The stern".into())]);
        form.choice("Start", &mut options.start, [(End::Aft, "Aft".into()), (End::Forward, "Forward".into())]);
        form.count("Stop at", &mut options.stop_at, "units");
    });
    options.stop_at = options.stop_at.filter(|&count| count > 0);
    ui.checkbox(&mut options.crosswise, "Cars across in leftover strips");
    ui.checkbox(&mut settings.keeps_lanes, "Keep drive lanes open");
    ui.add_space(4.0);
}
