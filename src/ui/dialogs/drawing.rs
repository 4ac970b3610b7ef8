//! Shows a drawing's layers, outlines and size before anything is imported.

use std::sync::Arc;

use egui::{Pos2, Sense, Shape, Ui, vec2};

use super::bookings::unit_options;
use super::{Dialog, Next, button_row, list_height, main_button};
use crate::editor::Editor;
use crate::geometry::{Bounds, Point};
use crate::import::drawing::{Drawing, DrawingError, Outlines, Tracing};
use crate::import::{LengthUnit, Measure};
use crate::model::{Plan, Ship};
use crate::ui::cached::Cached;
use crate::ui::form::Form;
use crate::ui::jobs::Task;
use crate::ui::{App, Command, theme};
use crate::wording::{one_line, sentence};

/// The preview draws no more points than this of each kind of line.
const MOST_POINTS: usize = 20_000;

struct Found {
    tracing: Tracing,
    outlines: Outlines,
    ship: Result<Ship, DrawingError>,
    extent: Bounds,
}

type Key = (Option<LengthUnit>, Vec<String>);

pub(in crate::ui) struct ImportDrawing {
    name: String,
    drawing: Arc<Drawing>,
    unit: Option<LengthUnit>,
    /// Each with whether it is read. Empty until the drawing has been traced once.
    layers: Vec<(String, bool)>,
    found: Cached<Key, Task<Result<Found, DrawingError>>>,
}

impl ImportDrawing {
    pub fn new(name: String, drawing: Arc<Drawing>) -> Self {
        Self { name, drawing, unit: None, layers: Vec::new(), found: Cached::default() }
    }

    fn choices(&mut self, ui: &mut Ui, height: f32) {
        let stated = if self.drawing.stated_unit().is_some() { "As the file says" } else { "Choose…" };
        Form::grid(ui, "units", |form| _ = form.choice("Units", &mut self.unit, unit_options(stated)));
        ui.weak("Layers");
        let is_last = self.layers.iter().filter(|(_, is_read)| *is_read).count() == 1;
        let area =
            egui::ScrollArea::vertical().id_salt("layers").max_height(height - 60.0).min_scrolled_height(height - 60.0);
        area.show_rows(ui, ui.spacing().interact_size.y, self.layers.len(), |ui, rows| {
            for (name, is_read) in &mut self.layers[rows] {
                ui.add_enabled(!(is_last && *is_read), egui::Checkbox::new(is_read, one_line(name)));
            }
        });
    }
}

fn picture(ui: &mut Ui, found: &Found, height: f32) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    let (rect, palette) = (response.rect, theme::palette(ui));
    painter.rect_filled(rect, 4, palette.sea);
    let scale = (Point::new((rect.width() - 30.0).into(), (rect.height() - 30.0).into())
        / found.extent.size().max(Point::splat(0.001)))
    .min_element();
    let on_screen = |p: &Point| -> Pos2 {
        let offset = (*p - found.extent.centre()) * scale;
        rect.center() + vec2(offset.x as f32, -offset.y as f32)
    };
    let within_budget = || {
        let mut left = MOST_POINTS;
        move |points: &[Point]| {
            let thinned: Vec<_> = points.iter().step_by(1 + points.len() / 2_000).map(on_screen).collect();
            left = left.checked_sub(thinned.len())?;
            Some(thinned)
        }
    };
    let lines = found.tracing.paths.iter().map(|path| &path.points[..]).map_while(within_budget());
    painter.extend(lines.map(|line| Shape::line(line, (1.0, palette.quiet.gamma_multiply(0.5)))));
    let rings = found
        .outlines
        .closed
        .iter()
        .map(|outline| &outline.points[..])
        .map_while(within_budget())
        .zip(&found.outlines.closed);
    painter.extend(rings.map(|(ring, outline)| {
        Shape::closed_line(ring, if outline.parent.is_none() { (2.0, palette.accent) } else { (1.2, palette.text) })
    }));
    for at in found
        .outlines
        .open_ends
        .iter()
        .take(200)
        .map(|end| end.at)
        .chain(found.outlines.crossings.iter().copied().take(200))
    {
        painter.circle_stroke(on_screen(&at), 5.0, (1.5, palette.caution));
    }
    if let Some((at, nearest)) = found.outlines.open_ends.first().and_then(|end| Some((end.at, end.nearest?))) {
        painter.line_segment([on_screen(&at), on_screen(&nearest)], (2.5, palette.caution));
    }
}

fn facts(ui: &mut Ui, found: &Found) {
    match &found.ship {
        Ok(ship) => ship
            .decks
            .iter()
            .take(40)
            .for_each(|deck| drop(ui.label(format!("Deck {}: {}", deck.id, deck.size_text())))),
        Err(error) => drop(ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", sentence(error)))),
    }
    found
        .outlines
        .remarks()
        .into_iter()
        .chain(found.tracing.passed_over_text())
        .for_each(|remark| drop(ui.weak(remark)));
}

impl Dialog for ImportDrawing {
    fn title(&self) -> String {
        format!("Import decks from {}", self.name)
    }

    fn width(&self) -> f32 {
        940.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let height = list_height(ui, 40.0).min(440.0);
        let mut key = (self.unit, Vec::new());
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(200.0);
                self.choices(ui, height);
            });
            let is_chosen = self.layers.iter().any(|(_, is_read)| !is_read);
            let layers: Vec<_> =
                self.layers.iter().filter(|(_, is_read)| is_chosen && *is_read).map(|(name, _)| name.clone()).collect();
            key = (self.unit, layers.clone());
            let task = self.found.get(key.clone(), || {
                let (drawing, unit) = (self.drawing.clone(), self.unit.map(Measure::size));
                let name = self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem).to_owned();
                app.jobs.task("Reading the drawing", move |progress| {
                    let tracing = drawing.trace(unit, progress)?;
                    let outlines = tracing.outlines(&layers, progress)?;
                    let read = tracing
                        .paths
                        .iter()
                        .filter(|path| layers.is_empty() || layers.contains(&tracing.layers[path.layer]));
                    let extent = Bounds::of(read.flat_map(|path| path.points.iter().copied()));
                    Ok(Found { ship: outlines.ship(&name), tracing, outlines, extent })
                })
            });
            ui.vertical(|ui| {
                ui.set_height(height);
                match task.shown(ui) {
                    Some(Ok(found)) => {
                        if self.layers.is_empty() {
                            self.layers = found.tracing.layers.iter().map(|name| (name.clone(), true)).collect();
                            ui.ctx().request_repaint();
                        }
                        picture(ui, found, height - 120.0);
                        egui::ScrollArea::vertical()
                            .id_salt("facts")
                            .max_height(110.0)
                            .auto_shrink(false)
                            .show(ui, |ui| facts(ui, found));
                    }
                    Some(Err(DrawingError::NoUnits)) => {
                        drop(ui.label("The drawing does not state its units. Choose them on the left."))
                    }
                    Some(Err(error)) => {
                        drop(ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", sentence(error))))
                    }
                    None => {}
                }
            });
        });

        let ship = self.found.peek(&key).and_then(|task| task.answer()?.as_ref().ok()?.ship.as_ref().ok());
        let has_plan = app.document.is_some();
        let (adds, starts, cancelled) = button_row(ui, |ui| {
            let adds = has_plan && main_button(ui, "Add to this ship", ship.is_some());
            let label = "Start a new plan on it";
            let starts = if has_plan {
                ui.add_enabled(ship.is_some(), egui::Button::new(label)).clicked()
            } else {
                main_button(ui, label, ship.is_some())
            };
            (adds, starts, ui.button("Cancel").clicked())
        });
        match ship.filter(|_| adds || starts).cloned() {
            Some(ship) if adds => {
                let added = app
                    .editor
                    .edit_ship("Import decks", |own| Ok(ship.decks.into_iter().map(|deck| own.add_deck(deck)).min()));
                if let Some(deck) = added.flatten() {
                    app.editor.choose_deck(deck);
                    app.show_deck(deck);
                    app.request(Command::ShipTool);
                }
            }
            Some(ship) => app.once_saved(Box::new(|app| {
                app.show_plan(Editor::new(Plan::new(ship)), None);
                app.request(Command::ShipTool);
            })),
            None => {}
        }
        Next::close_if(adds || starts || cancelled)
    }
}
