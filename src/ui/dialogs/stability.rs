//! The estimate for each departure with its stores, and the ship's tables that it is made from.

use std::sync::Arc;

use egui::{Button, RichText, Ui, vec2};

use super::totals::show_table;
use super::{Dialog, Next, Refusal, button_row, list_height};
use crate::check::Rule;
use crate::import::tables::{self, TableError};
use crate::model::{Mass, PerPort, Quantity, Ship, Stability};
use crate::report::weights;
use crate::ui::form::{Form, named};
use crate::ui::{App, Command, theme};
use crate::wording::{counted, one_line, sentence, whole_tonnes};

pub(in crate::ui) struct StabilityAndStores;

/// A row of fields for each port. One that is left empty has the stores of the port before.
fn stores(ui: &mut Ui, app: &mut App) {
    let plan = app.editor.plan();
    let mut ports = PerPort::clone(&plan.ports);
    Form::inspect(ui, "stores", |form| {
        for (index, port) in ports.iter_mut_enumerated() {
            form.row(&one_line(&port.id.clone()), |form| {
                let name = format!("Stores at {}", port.id);
                let mut weight = port.stores.map(|stores| stores.weight);
                if form.bare_number(&name, &mut weight, Quantity::SHIP_WEIGHT, true) {
                    let amidships = plan.ship.stability.as_ref().map(|tables| tables.lightship).unwrap_or_default();
                    port.stores = weight.map(|weight| Mass { weight, ..plan.stores_at(index).unwrap_or(amidships) });
                }
                form.ui.weak("t");
                if let Some(stores) = &mut port.stores {
                    centre_fields(form, &name, stores);
                } else {
                    let text = plan
                        .stores_at(index)
                        .map_or("none".into(), |held| format!("as before, {}", whole_tonnes(held.weight)));
                    form.ui.add_sized([CENTRE_FIELDS_WIDTH, 20.0], egui::Label::new(RichText::new(text).weak()));
                }
                form.ui.weak("free surface");
                form.bare_number(
                    &format!("Free surface at {}", port.id),
                    &mut port.free_surface,
                    Quantity::FREE_SURFACE,
                    true,
                );
                form.ui.weak("t·m");
            });
        }
    });
    if ports != *plan.ports {
        app.editor.change("Change the stores", |plan| plan.ports = Arc::new(ports));
    }
}

/// In points: what [`centre_fields`] takes.
const CENTRE_FIELDS_WIDTH: f32 = 247.0;

fn centre_fields(form: &mut Form, name: &str, mass: &mut Mass) {
    let fields = [
        ("x", &mut mass.x, Quantity::COORDINATE),
        ("y", &mut mass.y, Quantity::COORDINATE),
        ("z", &mut mass.z, Quantity::FLOOR),
    ];
    for (axis, figure, quantity) in fields {
        let mut value = Some(*figure);
        form.ui.weak(axis);
        form.bare_number(&format!("{name}, {axis}"), &mut value, quantity, false);
        *figure = value.unwrap_or(*figure);
    }
}

impl Dialog for StabilityAndStores {
    fn title(&self) -> String {
        "Stability at each departure".into()
    }

    fn width(&self) -> f32 {
        1020.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let height = list_height(ui, 130.0) / 2.0;
        if app.editor.plan().ports.is_empty() {
            ui.label("The voyage has no ports yet, and so no departures.");
        } else {
            show_table(ui, &weights::stability(app.editor.committed()), height);
            for finding in app.editor.verdict().open().filter(|finding| finding.rule == Rule::Stability).take(2) {
                let plan = app.editor.plan();
                ui.colored_label(
                    theme::palette(ui).finding,
                    format!("{}: {}.", finding.subjects(plan), finding.details(plan)),
                );
            }
        }
        if app.editor.plan().ship.stability.is_some() && !app.editor.plan().ports.is_empty() {
            ui.add_space(6.0);
            ui.strong("Stores on leaving: all that is aboard but cargo and ballast, fuel too");
            egui::ScrollArea::vertical()
                .id_salt("stores")
                .max_height(height)
                .auto_shrink([false, true])
                .show(ui, |ui| stores(ui, app));
        }
        button_row(ui, |ui| {
            let is_done = ui.button("Close").clicked();
            app.button(ui, Command::StabilityTables, Some("The ship's tables…"));
            Next::close_if(is_done)
        })
    }
}

pub(in crate::ui) struct StabilityTables {
    lightship: Mass,
    hydrostatics: String,
    tanks: String,
    refusal: Refusal,
}

impl StabilityTables {
    pub fn new(ship: &Ship) -> Self {
        let own = ship.stability.clone().unwrap_or_default();
        Self {
            lightship: own.lightship,
            hydrostatics: tables::hydrostatics_text(&own.hydrostatics),
            tanks: tables::tanks_text(&own.tanks),
            refusal: Refusal::default(),
        }
    }

    fn apply(&mut self, app: &mut App, stability: Option<Stability>) -> Next {
        let ship = Ship { stability, ..Ship::clone(&app.editor.plan().ship) };
        self.refusal.of(app.editor.edit("Change the stability tables", |plan| plan.set_ship(ship)))
    }
}

/// A field to type or paste a table in, with what is wrong with it or else its number of rows.
fn table_field<T>(
    ui: &mut Ui,
    name: &str,
    text: &mut String,
    read: fn(&str) -> Result<Vec<T>, TableError>,
) -> Option<Vec<T>> {
    ui.strong(name);
    let height = list_height(ui, 190.0).min(230.0);
    let field = egui::TextEdit::multiline(text).code_editor().desired_width(f32::INFINITY).desired_rows(13);
    egui::ScrollArea::vertical().id_salt(name).max_height(height).show(ui, |ui| named(ui.add(field), name));
    let rows = read(text)
        .inspect_err(|error| drop(ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", sentence(error)))));
    rows.ok().inspect(|rows| drop(ui.weak(counted(rows.len(), "row"))))
}

impl Dialog for StabilityTables {
    fn title(&self) -> String {
        "Stability tables".into()
    }

    fn width(&self) -> f32 {
        940.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let is_valid = Form::grid(ui, "lightship", |form| {
            form.row("Lightship", |form| {
                let mut weight = Some(self.lightship.weight);
                form.bare_number("Lightship", &mut weight, Quantity::SHIP_WEIGHT, false);
                self.lightship.weight = weight.unwrap_or_default();
                form.ui.weak("t");
                centre_fields(form, "Lightship", &mut self.lightship);
            });
        });
        ui.weak("Type the tables, or paste them from a spreadsheet with their headings. Tonnes and metres; x and LCB from the stern, z above the keel. LCB and MCT (t·m a cm) are only for the trim.");
        let tables = ui.columns(2, |columns| {
            let hydrostatics =
                table_field(&mut columns[0], "Hydrostatics", &mut self.hydrostatics, tables::hydrostatics);
            hydrostatics.zip(table_field(&mut columns[1], "Ballast tanks", &mut self.tanks, tables::tanks))
        });
        self.refusal.show(ui);
        // Enter starts a new line in the tables, so it presses no button here.
        button_row(ui, |ui| {
            let apply = Button::new("Apply").fill(ui.visuals().selection.bg_fill).min_size(vec2(80.0, 0.0));
            let is_applied = ui.add_enabled(is_valid && tables.is_some(), apply).clicked();
            let is_cancelled = ui.button("Cancel").clicked();
            if app.editor.plan().ship.stability.is_some() && ui.button("Remove the tables").clicked() {
                return self.apply(app, None);
            }
            match tables.filter(|_| is_applied) {
                Some((hydrostatics, tanks)) => {
                    self.apply(app, Some(Stability { lightship: self.lightship, hydrostatics, tanks }))
                }
                None => Next::close_if(is_cancelled),
            }
        })
    }
}
