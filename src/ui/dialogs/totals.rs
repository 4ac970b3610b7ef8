use egui::{Align, Layout, RichText, Ui, vec2};
use itertools::Itertools;

use super::{Dialog, Next, button_row, list_height, main_button};
use crate::check::Inspection;
use crate::editor::Revision;
use crate::fill::{StowOptions, stow_all};
use crate::model::{Leg, Plan};
use crate::report::{Table, totals};
use crate::report::{cargo_facts, weights};
use crate::ui::cached::Cached;
use crate::ui::jobs::Task;
use crate::ui::{App, form};

type Make = fn(&Inspection, Option<Leg>) -> Table;

/// Each page's name, whether it is for one departure, and its table.
const PAGES: [(&str, bool, Make); 6] = [
    ("Lots", false, |inspection, _| totals::lots(inspection)),
    ("Decks", true, weights::decks),
    ("Departures", false, |inspection, _| weights::by_departure(inspection)),
    ("Ports", true, totals::voyage),
    ("Electric", true, totals::electric),
    ("Dangerous goods", true, cargo_facts::dangerous_goods),
];

pub(in crate::ui) struct Totals {
    page: usize,
    leg: Option<Leg>,
    table: Cached<(usize, Option<Leg>, Revision), Table>,
    fit: Cached<Revision, Task<Option<Table>>>,
}

impl Totals {
    pub fn new(leg: Option<Leg>) -> Self {
        Self { page: 0, leg, table: Cached::default(), fit: Cached::default() }
    }
}

pub(super) fn departures(plan: &Plan) -> impl Iterator<Item = (Option<Leg>, String)> {
    let legs = plan.all_legs().iter().filter(|_| !plan.ports.is_empty()).map(|leg| (Some(leg), plan.leg_name(leg)));
    [(None, "All cargo".to_owned())].into_iter().chain(legs)
}

impl Dialog for Totals {
    fn title(&self) -> String {
        "Totals".into()
    }

    fn width(&self) -> f32 {
        1040.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        ui.horizontal(|ui| {
            PAGES.iter().enumerate().for_each(|(index, page)| drop(ui.selectable_value(&mut self.page, index, page.0)));
            ui.selectable_value(&mut self.page, PAGES.len(), "Does it fit?");
            if PAGES.get(self.page).is_some_and(|page| page.1) {
                ui.separator();
                form::choose(ui, "Departure", &mut self.leg, departures(app.editor.plan()));
            }
        });
        ui.separator();
        let key = (self.page, self.leg, app.editor.revision());

        let height = list_height(ui, 70.0);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_height(height);
            let table = match PAGES.get(self.page) {
                Some(page) => {
                    Some(self.table.get(key, || page.2(app.editor.committed(), self.leg).without_empty_columns()))
                }
                None => self.fit.get(app.editor.revision(), || try_stowing(app)).shown(ui).and_then(Option::as_ref),
            };
            if let Some(table) = table {
                show_table(ui, table, height - 60.0);
            }
        });
        Next::close_if(button_row(ui, |ui| main_button(ui, "Close", true)))
    }
}

/// No sum of areas can tell what fits as surely as stowing it does.
fn try_stowing(app: &mut App) -> Task<Option<Table>> {
    let start = app.editor.committed().clone();
    app.jobs.task("Stowing", move |progress| {
        Some(totals::fit(start.plan(), &stow_all(&start, &StowOptions::default(), progress).ok()?))
    })
}

/// With its header and total always in view.
pub(super) fn show_table(ui: &mut Ui, table: &Table, height: f32) {
    const ROW: f32 = 20.0;
    let letters = |column: usize| {
        let cells = table.rows.iter().take(100).chain(&table.total).map(|row| row[column].to_string().chars().count());
        cells.fold(table.columns[column].chars().count(), usize::max).min(70) as f32 * 7.2 + 26.0
    };
    let mut natural: Vec<_> = (0..table.columns.len()).map(letters).collect();
    // Where there is too little room, the widest column gives it up, so that no figure is cut short.
    let (room, widest) =
        (ui.available_width() - 14.0, natural.iter().copied().position_max_by(f32::total_cmp).unwrap_or_default());
    natural[widest] = (natural[widest] + (room - natural.iter().sum::<f32>()).min(0.0)).max(natural[widest].min(110.0));
    let stretch = (room / natural.iter().sum::<f32>()).min(1.4);
    let line = |ui: &mut Ui, cells: Vec<RichText>, is_shaded: bool| {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), egui::Sense::hover());
        if is_shaded {
            ui.painter().rect_filled(rect, 2, ui.visuals().faint_bg_color);
        }
        let mut left = rect.left();
        for (column, cell) in cells.into_iter().enumerate() {
            let indent = if column == 0 { 4.0 } else { 12.0 };
            let area =
                egui::Rect::from_x_y_ranges(left + indent..=left + natural[column] * stretch - 4.0, rect.y_range());
            let layout = if table.is_numeric(column) { Layout::right_to_left } else { Layout::left_to_right };
            ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout(Align::Center)))
                .add(egui::Label::new(cell).truncate());
            left += natural[column] * stretch;
        }
    };
    let texts = |row: &[crate::report::Cell]| row.iter().map(|cell| RichText::new(cell.to_string())).collect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        line(ui, table.columns.iter().map(|name| RichText::new(name).weak()).collect(), false);
        let area =
            egui::ScrollArea::vertical().id_salt("table").max_height(height - 2.0 * ROW).min_scrolled_height(ROW);
        area.show_rows(ui, ROW, table.rows.len(), |ui, rows| {
            rows.for_each(|row| line(ui, texts(&table.rows[row]), row % 2 == 0))
        });
        if let Some(total) = &table.total {
            ui.separator();
            line(ui, texts(total), false);
        }
    });
    table.notes.iter().for_each(|note| drop(ui.weak(note)));
}
