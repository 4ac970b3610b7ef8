//! What has changed since an earlier plan.

use egui::{RichText, Ui};

use super::totals::show_table;
use super::{Dialog, Export, Next, button_row, list_height, main_button};
use crate::report::{Table, changes_table};
use crate::summary::Comparison;
use crate::ui::App;
use crate::ui::cached::{Cached, Same};
use crate::wording::one_line;

#[derive(Default)]
pub(in crate::ui) struct Changes(Cached<Same<Comparison>, Table>);

impl Dialog for Changes {
    fn title(&self) -> String {
        "What has changed".into()
    }

    fn width(&self) -> f32 {
        1100.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let Some(baseline) = app.background.baseline.clone() else { return Next::Close };
        if let Some(comparison) = &app.background.comparison {
            ui.label(RichText::new(format!("Since {}: {}", one_line(&baseline.name), comparison.summary())).size(15.0));
            if comparison.differs() {
                show_table(
                    ui,
                    self.0.get(Same(comparison.clone()), || changes_table(comparison)),
                    list_height(ui, 130.0),
                );
            }
        }
        ui.weak("On the canvas, new places have a bold violet outline, and those given up are hatched.");
        button_row(ui, |ui| {
            let is_kept = main_button(ui, "Show on the canvas", true);
            let is_dropped = ui.button("Stop comparing").clicked();
            if ui.button("Export for the ship…").clicked() {
                app.ask(Export::changes(baseline.plan));
            }
            app.background.baseline.take_if(|_| is_dropped);
            Next::close_if(is_kept || is_dropped)
        })
    }
}
