//! Everything round the canvas.

mod bars;
mod cargo_list;
mod cargo_rows;
mod findings_list;
mod inspector;
mod list_row;
mod part_options;
mod port_bar;
mod ship_options;
mod side_view;
mod stability_chart;
mod tool_options;
mod work_options;

pub(super) use bars::{menu_bar, status_bar};
pub(super) use list_row::{ListRow, list};

use egui::{CentralPanel, Frame, Panel, Ui};

use super::{App, Pane, canvas};
use crate::ui::Command;

/// What the panels remember about the open plan.
#[derive(Default)]
pub(super) struct Panels {
    cargo: cargo_list::State,
    side_view: side_view::State,
    findings: findings_list::State,
    inspector: inspector::State,
    fill: crate::editor::FillSettings,
}

pub(super) fn around_canvas(ui: &mut Ui, app: &mut App) {
    canvas::read_input(ui, app);
    status_bar(ui, app);
    if app.is_on(Command::Fold(Pane::Cargo)) {
        Panel::left("lists").default_size(248.0).size_range(200.0..=420.0).show(ui, |ui| {
            let decks = (app.editor.plan().stow.len() as f32 * side_view::ROW_HEIGHT + side_view::HEAD_HEIGHT)
                .min(ui.available_height() * 0.5);
            Panel::bottom("decks")
                .exact_size(decks)
                .resizable(false)
                .frame(Frame::NONE)
                .show(ui, |ui| side_view::show(ui, app));
            cargo_list::show(ui, app);
        });
    }
    // These tools cannot be used without their settings.
    if app.is_on(Command::Fold(Pane::Details)) || app.is_on(Command::ShipTool) || app.is_on(Command::WorkOrder) {
        Panel::right("inspector").default_size(236.0).size_range(236.0..=380.0).show(ui, |ui| {
            if !app.editor.plan().ports.is_empty() && !app.is_on(Command::ShipTool) {
                Panel::bottom("stability")
                    .resizable(false)
                    .frame(Frame::NONE)
                    .show(ui, |ui| stability_chart::show(ui, app));
            }
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| inspector::show(ui, app));
        });
    }
    let height = findings_list::height(ui, app);
    Panel::bottom("findings").resizable(false).exact_size(height).show(ui, |ui| findings_list::show(ui, app));
    Panel::top("ports").show(ui, |ui| port_bar::show(ui, app));
    CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, app).context_menu(|ui| bars::context_menu(ui, app)));
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(section_title(title));
}

fn section_title(title: &str) -> egui::RichText {
    egui::RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8)
}
