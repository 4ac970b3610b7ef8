//! The menu bar with the tools, the context menu, and the status line.

use egui::{Align, Layout, Panel, Ui};
use itertools::Itertools;

use crate::editor::{Arrangement, Gesture, Tool};
use crate::ui::Command::*;
use crate::ui::commands::MENUS;
use crate::ui::icons::TOOLS;
use crate::ui::jobs::Kind;
use crate::ui::picker::name_of;
use crate::ui::{App, Pane, theme};
use crate::wording::{metres, rounded};

pub(in crate::ui) fn menu_bar(ui: &mut Ui, app: &mut App) {
    Panel::top("menu").show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let menus = egui::vec2(318.0, ui.spacing().interact_size.y);
            ui.allocate_ui(menus, |ui| {
                egui::MenuBar::new().ui(ui, |ui| MENUS.iter().for_each(|menu| show_menu(ui, app, menu)))
            });
            if app.document.is_some() {
                ui.separator();
                TOOLS.into_iter().for_each(|tool| app.button(ui, tool, (tool == ShipTool).then_some("Ship")));
                ui.separator();
                for (aid, label) in [(Flowing, "Flow"), (Snapping, "Snap"), (StopAtContact, "Contact")] {
                    app.button(ui, aid, Some(label));
                }
                ui.separator();
                app.button(ui, StowAll, None);
            }
        });
    });
}

fn show_menu(ui: &mut Ui, app: &mut App, menu: &crate::ui::commands::Menu) {
    ui.menu_button(menu.name, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (index, group) in menu.groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|entry| app.menu_item(ui, entry.command));
            if group[0].command == New && !app.settings.recent.is_empty() {
                ui.menu_button("Open recent", |ui| {
                    let chosen = app.settings.recent.iter().filter(|path| ui.button(name_of(path)).clicked()).last();
                    chosen.cloned().into_iter().for_each(|path| app.open(path));
                });
            }
        }
    });
}

pub(in crate::ui) fn context_menu(ui: &mut Ui, app: &mut App) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let groups: &[&[_]] = match app.editor.selection().units.len() {
        0 => &[&[Paste, SelectAll, SelectOffenders], &[MoveClear, Tidy, FitShip]],
        _ => &[
            &[
                Turn(90.0),
                Arrange(Arrangement::Reverse),
                Arrange(Arrangement::Mirror),
                Arrange(Arrangement::CloseUp),
                Repeat,
            ],
            &[Swap, SplitCount, Tidy],
            &[Cut, Copy, Paste, Duplicate],
            &[SelectLot, SelectDeck, NewDirection],
            &[MoveClear, Waive, Lock, Delete],
        ],
    };
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| app.menu_item(ui, command));
    }
}

pub(in crate::ui) fn status_bar(ui: &mut Ui, app: &mut App) {
    Panel::bottom("status").show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.set_height(ui.spacing().interact_size.y);
            if app.document.is_some() {
                let has_file = app.document.as_ref().is_some_and(|document| document.origin.is_some());
                ui.weak(if app.has_unsaved_work() {
                    "unsaved changes"
                } else if has_file {
                    "saved"
                } else {
                    "no changes"
                });
                ui.separator();
            }
            if app.document.is_some() {
                for (pane, label) in [(Pane::Details, "Details"), (Pane::Findings, "Findings"), (Pane::Cargo, "Cargo")]
                {
                    let is_open = app.is_on(Fold(pane));
                    let toggle = ui
                        .selectable_label(is_open, egui::RichText::new(label).small())
                        .on_hover_text("Shows or folds this pane");
                    if crate::ui::form::named(toggle, Fold(pane).entry().label).clicked() {
                        app.request(Fold(pane));
                    }
                }
            }
            jobs(ui, app);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let hint = if app.document.is_some() {
                    hint(app)
                } else {
                    "Ctrl+N starts a plan · Ctrl+O opens one · F1 lists the keys"
                };
                let hint = if cfg!(target_os = "macos") { hint.replace("Ctrl", "Cmd") } else { hint.into() };
                if let Some(place) = place(app) {
                    ui.label(place);
                    ui.separator();
                }
                ui.add(egui::Label::new(egui::RichText::new(hint).weak()).truncate());
            });
        });
    });
}

fn jobs(ui: &mut Ui, app: &mut App) {
    let mut cancelled = None;
    for job in app.jobs.running.iter().filter(|job| job.kind != Kind::Quiet) {
        if job.kind != Kind::Save && ui.button("Stop").clicked() {
            cancelled = Some(job.progress.clone());
        }
        let bar = egui::ProgressBar::new(job.progress.share()).desired_width(140.0).desired_height(8.0);
        crate::ui::form::named(ui.add(bar.fill(theme::palette(ui).accent)), job.label);
        ui.label(format!("{}…", job.label));
        ui.ctx().request_repaint_after_secs(0.1);
    }
    cancelled.into_iter().for_each(|progress| app.jobs.cancel(&progress));
}

/// Where the pointer is, and the clear height there.
fn place(app: &App) -> Option<String> {
    let spot = app.editor.layout().spot(app.editor.pointer()?.at);
    let (ship, site) = (&app.editor.plan().ship, app.editor.committed().deck(spot.deck).site());
    let position =
        format!("Deck {}   x {:.2}   y {:.2}", ship.decks[spot.deck].id, rounded(spot.at.x, 2), rounded(spot.at.y, 2));
    let on_deck = crate::geometry::Solid::contains(&site.plating, spot.at);
    let height = site
        .clear_height_at(spot.at)
        .filter(|&height| on_deck && height > 0.0)
        .map(|height| format!("{} clear", metres(height)));
    let station = Some(ship.station(spot.at.x)).filter(|station| on_deck && !station.is_empty());
    Some([position].into_iter().chain(station).chain(height).join("   "))
}

/// What the keys do now.
fn hint(app: &App) -> &'static str {
    match (app.editor.tool(), app.editor.gesture()) {
        (_, Gesture::Carry(carry)) if carry.is_turning() => {
            "Shift turns in 15° steps · Ctrl suspends snapping · Esc cancels"
        }
        (_, Gesture::Carry(carry)) if carry.fit().is_some() => {
            "It flows into the free ground · B keeps its shape · Esc cancels"
        }
        (_, Gesture::Stretch(_)) => "Outward takes in rows, and inward gives them up · Esc cancels",
        (Tool::Split, _) => "Draw a line across a block, to take its smaller part in hand · Esc stops",
        (Tool::Work { .. }, _) => "Left and right arrows step by a unit, and with Shift by a block · Esc stops",
        (_, Gesture::Carry(carry)) if carry.is_ghost() => {
            "Click to place · R turns 90° · Ctrl suspends snapping · Esc stops"
        }
        (_, Gesture::Carry(_)) => "R turns 90° · Shift locks the axis · Ctrl suspends snapping · Esc cancels",
        (Tool::Place { .. }, _) => "Click on a deck to place · R turns 90° · Esc stops",
        (_, Gesture::Polygon { .. }) => {
            "Click each corner · Enter or the first corner closes it · Backspace takes one back · Esc cancels"
        }
        (Tool::Fill { .. }, _) => "Click to fill what is shown · Drag a rectangle to fill that · Esc stops",
        (Tool::Ship { draws: Some(_) }, _) => {
            "Drag a rectangle, or click each corner · Ctrl suspends snapping · Esc stops"
        }
        (Tool::Ship { .. }, _) => {
            "Click a part · Drag it, a corner, or the middle of an edge · Delete removes the corner or part"
        }
        (Tool::Area, _) => "Drag a rectangle, or click a hold, to say what goes there · Esc stops",
        (Tool::Measure, _) => "Drag to measure · Shift keeps it square · Ctrl suspends snapping · Esc stops",
        (Tool::Panels { .. }, _) => "Click a panel to set it · Drag a box over several · Esc stops",
        (Tool::Select, Gesture::Box { .. }) => {
            "Rightward takes what it encloses, leftward what it touches · Shift adds"
        }
        (Tool::Select, _) if app.editor.selection().units.is_empty() => {
            "Click or drag a box to select · Double-click takes a block · Wheel zooms · Space + drag pans · F1 lists the keys"
        }
        (Tool::Select, _) if app.editor.selection().is_whole => {
            "Drag it to another place or deck · Drag a handle to move its edge · K splits · X swaps two blocks"
        }
        (Tool::Select, _) => {
            "Drag to move · R turns 90° · Arrows nudge · Ctrl+D duplicates · Delete returns to the quay"
        }
    }
}
