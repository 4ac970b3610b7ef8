//! The start page.

use egui::{Align2, FontId, RichText, Sense, Ui, vec2};

use super::picker::Request;
use super::picker::name_of;
use super::{App, Command, theme};
use crate::editor::Editor;
use crate::format::{self, samples};
use crate::model::{Plan, Ship};

pub(super) fn page(ui: &mut Ui, app: &mut App) {
    super::panels::status_bar(ui, app);
    egui::CentralPanel::default().show(ui, |ui| {
        let (room, width) = (ui.max_rect(), 820.0_f32.min(ui.available_width() - 40.0));
        let top = room.top() + ((room.height() - 520.0) * 0.35).max(8.0);
        let area = egui::Rect::from_min_max(
            egui::pos2(room.center().x - width / 2.0, top),
            egui::pos2(room.center().x + width / 2.0, room.bottom()),
        );
        ui.scope_builder(egui::UiBuilder::new().max_rect(area), |ui| {
            ui.label(RichText::new("deckplan").size(36.0));
            ui.weak(RichText::new("Stow planning for car carriers").size(16.0));
            ui.add_space(22.0);
            ui.spacing_mut().item_spacing.x = 28.0;
            ui.columns(2, |columns| {
                columns[0].heading("New plan");
                ship_choices(&mut columns[0], app);
                columns[1].heading("Open");
                open_choices(&mut columns[1], app);
            });
        });
    });
}

/// Says whether one was chosen.
pub(super) fn ship_choices(ui: &mut Ui, app: &mut App) -> bool {
    let mut is_chosen = false;
    for sample in &samples::SHIPS {
        if card(ui, sample.stem, sample.summary) {
            app.load(|| Ok((Plan::new(sample.ship()), None)));
            is_chosen = true;
        }
    }
    if card(ui, "Your own ship…", "From a ship file, or from another plan") {
        app.pick_file(Request::ron("Choose a ship", None), |app, path| {
            app.load(move || Ok((Plan::new(format::read(&path)?.into_ship()), None)));
        });
        is_chosen = true;
    }
    if card(ui, "From a DXF drawing…", "Its outlines become decks and pillars") {
        app.request(Command::ImportDeck);
        is_chosen = true;
    }
    if card(ui, "Draw a ship", "From one bare deck, or over a scanned plan") {
        app.once_saved(Box::new(|app| {
            app.show_plan(Editor::new(Plan::new(Ship::blank())), None);
            app.request(Command::ShipTool);
        }));
        is_chosen = true;
    }
    is_chosen
}

fn open_choices(ui: &mut Ui, app: &mut App) {
    if card(ui, "Example plan", "A voyage already stowed, with a few findings to look at") {
        app.load(|| Ok((samples::example_plan(), None)));
    }
    if card(ui, "Open a file…", "Or drop one on this window") {
        app.request(Command::Open);
    }
    if !app.settings.recent.is_empty() {
        ui.add_space(8.0);
        ui.weak("Recent");
    }
    for path in app.settings.recent.clone().into_iter().take(4) {
        if card(ui, &name_of(&path), &path.parent().unwrap_or(&path).display().to_string()) {
            app.open(path);
        }
    }
}

fn card(ui: &mut Ui, title: &str, text: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 54.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, title));
    let (palette, style) = (theme::palette(ui), ui.style().interact(&response));
    ui.painter().rect(rect, 6, style.bg_fill.gamma_multiply(0.6), style.bg_stroke, egui::StrokeKind::Inside);
    let painter = ui.painter_at(rect.shrink(6.0));
    painter.text(rect.min + vec2(14.0, 9.0), Align2::LEFT_TOP, title, FontId::proportional(15.5), palette.text);
    painter.text(rect.min + vec2(14.0, 30.0), Align2::LEFT_TOP, text, FontId::proportional(12.5), palette.quiet);
    response.clicked()
}
