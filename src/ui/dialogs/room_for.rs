//! How many more of a lot would fit.

use egui::Ui;
use itertools::Itertools;

use super::totals::show_table;
use super::{Dialog, Next, button_row, list_height, main_button};
use crate::fill::{FillOptions, room_for};
use crate::format::samples::CATALOGUE;
use crate::model::Lot;
use crate::report::{Table, totals};
use crate::ui::App;
use crate::ui::cached::Cached;
use crate::ui::form::Form;
use crate::ui::jobs::Task;

pub(in crate::ui) struct RoomFor {
    lot: Lot,
    crosswise: bool,
    table: Cached<(String, bool), Task<Option<Table>>>,
}

impl RoomFor {
    pub fn new(lot: Lot) -> Self {
        Self { lot, crosswise: false, table: Cached::default() }
    }
}

impl Dialog for RoomFor {
    fn title(&self) -> String {
        "How many more fit?".into()
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let plan = app.editor.plan();
        Form::grid(ui, "room", |form| {
            let classes = CATALOGUE.iter().filter(|class| plan.lot_index(&class.id).is_none());
            let lots = plan.lots.iter().take(500).chain([&self.lot]).chain(classes).unique_by(|lot| &lot.id);
            let mut chosen = &self.lot;
            form.choice("Lot", &mut chosen, lots.map(|lot| (lot, lot.full_title())));
            self.lot = chosen.clone();
            form.row("Crosswise", |form| form.ui.checkbox(&mut self.crosswise, "Leftover strips may take cars across"));
        });
        let task = self.table.get((self.lot.id.clone(), self.crosswise), || {
            let (committed, lot) = (app.editor.committed().clone(), self.lot.clone());
            let options = FillOptions { crosswise: self.crosswise, ..FillOptions::default() };
            app.jobs.task("Counting", move |progress| {
                let (inspection, lot) = committed.with_lot(&lot);
                Some(totals::room_for(inspection.plan(), room_for(&inspection, lot, options, progress).ok()?))
            })
        });
        let height = list_height(ui, 100.0).min(380.0);
        ui.vertical(|ui| {
            ui.set_height(height);
            task.shown(ui).into_iter().flatten().for_each(|table| show_table(ui, table, height - 30.0));
        });
        Next::close_if(button_row(ui, |ui| main_button(ui, "Close", true)))
    }
}
