//! Previews what a booking list would do, and lets its reading be corrected.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{RichText, Ui};
use encoding_rs::Encoding;
use itertools::Itertools;

use super::{Dialog, Next, Refusal, Voyage, buttons, list_height};
use crate::editor::{Notice, Revision};
use crate::import::Measure;
use crate::import::bookings::{Choices, Field, HiddenRows, List, ListError, Mapping, Proposal, Status};
use crate::model::{LotIndex, Plan, Power};
use crate::ui::app::Settings;
use crate::ui::cached::Cached;
use crate::ui::form::Form;
use crate::ui::jobs::Task;
use crate::ui::panels::{ListRow, list};
use crate::ui::{App, theme};
use crate::wording::{counted, listed, one_line, sentence};

const MOST_REMEMBERED: usize = 40;
const ROW_HEIGHT: f32 = 21.0;
const MOST_SHEETS: usize = 60;
const ENCODINGS: [(&Encoding, &str); 5] = [
    (encoding_rs::WINDOWS_1252, "Western"),
    (encoding_rs::GBK, "Chinese"),
    (encoding_rs::BIG5, "Traditional Chinese"),
    (encoding_rs::SHIFT_JIS, "Japanese"),
    (encoding_rs::EUC_KR, "Korean"),
];

pub(in crate::ui) struct ImportBookings {
    name: String,
    list: Arc<List>,
    choices: Choices,
    mapping: Cached<Choices, Result<Vec<Mapping>, ListError>>,
    proposal: Cached<(Choices, Revision), Task<Result<Proposal, ListError>>>,
    /// Of the lots that are not in the list.
    cancelled: BTreeSet<LotIndex>,
    /// What has been asked about so far. A question stays once it is answered, so that the answer can be changed.
    statuses: BTreeSet<String>,
    has_hidden_rows: bool,
    refusal: Refusal,
}

impl ImportBookings {
    pub fn new(name: String, list: List, settings: &Settings) -> Self {
        let headers = usual_headers(&list);
        let remembered = settings.columns.iter().find(|(own, _)| *own == headers).map(|(_, columns)| columns.clone());
        let choices = Choices { columns: remembered.unwrap_or_default(), ..Choices::default() };
        let (mapping, proposal, cancelled, refusal) = Default::default();
        Self {
            name,
            list: Arc::new(list),
            choices,
            mapping,
            proposal,
            cancelled,
            statuses: BTreeSet::new(),
            has_hidden_rows: false,
            refusal,
        }
    }

    /// What the list leaves open.
    fn questions(&mut self, form: &mut Form, mappings: &[Mapping]) {
        let sheets = self.list.sheet_names();
        let is_undecided = matches!(mappings[0].doubt, Some(ListError::SeveralSheets(_)));
        let read = mappings.iter().filter(|_| !is_undecided).map(|mapping| sheets[mapping.sheet].clone()).collect_vec();
        for (index, name) in sheets.iter().enumerate().take(MOST_SHEETS).filter(|_| sheets.len() > 1) {
            let mut is_read = read.contains(name);
            if form.row(if index == 0 { "Sheets" } else { "" }, |form| {
                form.ui.checkbox(&mut is_read, one_line(name)).changed()
            }) {
                self.choices.sheets =
                    read.iter().filter(|own| *own != name).chain(is_read.then_some(name)).cloned().collect();
            }
        }
        if let Some(mut encoding) = self.list.encoding() {
            let options = ENCODINGS.into_iter().chain([(encoding, encoding.name())]).unique_by(|own| own.0.name());
            if form.choice("Language", &mut encoding, options.map(|(own, name)| (own, name.to_owned())))
                && let Ok(list) = self.list.in_encoding(encoding)
            {
                self.list = Arc::new(list);
                self.mapping.clear();
                self.proposal.clear();
            }
        }
        if self.has_hidden_rows {
            let options =
                [(None, "Choose…"), (Some(HiddenRows::Keep), "Count them"), (Some(HiddenRows::Skip), "Leave them out")];
            form.choice("Hidden rows", &mut self.choices.hidden_rows, options.map(|(own, name)| (own, name.into())));
        }
        for text in &self.statuses {
            let mut said = self.choices.statuses.iter().find(|(own, _)| own == text).map(|&(_, status)| status);
            let options = [(None, "Means…"), (Some(Status::Booked), "Booked"), (Some(Status::Cancelled), "Cancelled")];
            let label = format!("\"{}\"", one_line(text).chars().take(18).collect::<String>());
            if form.choice(&label, &mut said, options.map(|(own, name)| (own, name.into()))) {
                self.choices.statuses.retain(|(own, _)| own != text);
                self.choices.statuses.extend(said.map(|status| (text.clone(), status)));
            }
        }
    }

    fn column_fields(&mut self, form: &mut Form, mapping: &Mapping) {
        form.choice("Sizes in", &mut self.choices.length_unit, unit_options("As the list says"));
        form.choice("Weights in", &mut self.choices.weight_unit, unit_options("As the list says"));
        for field in Field::all() {
            let mut column = mapping.column(field);
            let headers = mapping.headers.iter().cloned().enumerate().filter(|(_, header)| !header.is_empty());
            let options =
                [(None, "–".to_owned())].into_iter().chain(headers.map(|(index, header)| (Some(index), header)));
            if form.choice(field.title(), &mut column, options) {
                let header = column.map(|column| mapping.headers[column].clone());
                self.choices.columns.retain(|(own, other)| *own != field && (other.is_none() || *other != header));
                self.choices.columns.push((field, header));
            }
        }
    }
}

fn usual_headers(list: &List) -> Vec<String> {
    list.mappings(&Choices::default()).map(|mappings| mappings[0].headers.clone()).unwrap_or_default()
}

pub(super) fn unit_options<U: Measure>(none: &str) -> impl Iterator<Item = (Option<U>, String)> {
    [(None, none.to_owned())].into_iter().chain(U::ALL.iter().map(|unit| (Some(unit.0), unit.0.symbol().to_owned())))
}

/// Faults first, then what the list adds and changes, the lots that it lacks, those that stay the same, and last
/// what it passes over.
fn preview(ui: &mut Ui, plan: &Plan, proposal: &Proposal, cancelled: &mut BTreeSet<LotIndex>) {
    let Proposal { bookings, faults, absent, remarks, passed_over, .. } = proposal;
    let palette = theme::palette(ui);
    ui.label(RichText::new(proposal.summary(cancelled.len())).size(14.5));
    ui.weak(format!("{}.", proposal.account()));
    remarks.iter().take(6).for_each(|remark| drop(ui.colored_label(palette.caution, one_line(remark))));
    let mut cancels_all = cancelled.len() == absent.len();
    let label = format!("Cancel the {} not in this list, or click them one by one", counted(absent.len(), "lot"));
    if !absent.is_empty() && ui.checkbox(&mut cancels_all, label).changed() {
        *cancelled = absent.iter().copied().filter(|_| cancels_all).collect();
    }
    ui.separator();
    let (same, news): (Vec<_>, Vec<_>) =
        bookings.iter().partition(|booking| booking.revises.is_some() && booking.changes.is_empty());
    list(
        ui,
        "bookings",
        ROW_HEIGHT,
        faults.len() + absent.len() + bookings.len() + passed_over.len(),
        None,
        |ui, row| {
            let passed = row.checked_sub(faults.len() + absent.len() + bookings.len()).map(|row| &passed_over[row]);
            let missing = row.checked_sub(faults.len() + news.len()).and_then(|row| absent.get(row));
            let (state, colour, subject, details) = match (faults.get(row), missing) {
                (Some(fault), _) => ("Faulty", palette.caution, sentence(&fault.cell), fault.cause.clone()),
                _ if let Some((place, reason)) = passed => {
                    ("Passed over", palette.quiet, sentence(place), reason.clone())
                }
                (_, Some(lot)) if cancelled.contains(lot) => (
                    "Cancelled",
                    palette.caution,
                    plan.lots[*lot].full_title(),
                    "placed units stay, and are flagged".into(),
                ),
                (_, Some(lot)) => ("Kept", palette.quiet, plan.lots[*lot].full_title(), "not in this list".into()),
                _ => {
                    let row = row - faults.len();
                    let booking = news.get(row).unwrap_or_else(|| &same[row - news.len() - absent.len()]);
                    let (lot, title) = (&booking.lot, booking.lot.full_title());
                    let electric = if lot.power == Some(Power::Electric) { "  electric" } else { "" };
                    let figures = format!(
                        "{} of {}  {}{electric}",
                        lot.count.unwrap_or_default(),
                        lot.figures_text(),
                        lot.route()
                    );
                    match booking.revises {
                        _ if booking.is_cancelled => ("Cancelled", palette.caution, title, "by its status".into()),
                        None => ("Added", palette.good, title, figures),
                        Some(_) if booking.changes.is_empty() => ("Same", palette.quiet, title, figures),
                        Some(_) => ("Changed", palette.accent, title, booking.changes.join(", ")),
                    }
                }
            };
            let name = || format!("{state}: {subject}: {details}");
            let line = ListRow::new(ui, ROW_HEIGHT, false, egui::Sense::click(), name);
            let split = if faults.get(row).is_some() { 180.0 } else { 280.0 };
            line.text((4.0, 84.0), ROW_HEIGHT / 2.0, state, 13.0, colour);
            line.text((88.0, split - 6.0), ROW_HEIGHT / 2.0, &subject, 13.0, palette.text);
            line.text((split, line.rect.width()), ROW_HEIGHT / 2.0, &details, 13.0, palette.text);
            if let Some(&lot) = missing.filter(|_| line.response.clicked()) {
                *cancelled = &*cancelled ^ &BTreeSet::from([lot]);
            }
            line.response.on_hover_text(name());
        },
    );
}

impl Dialog for ImportBookings {
    fn title(&self) -> String {
        format!("Import bookings from {}", self.name)
    }

    fn width(&self) -> f32 {
        1000.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let mapping = self.mapping.get(self.choices.clone(), || self.list.mappings(&self.choices)).clone();
        let (height, key) = (list_height(ui, 50.0).min(450.0), (self.choices.clone(), app.editor.revision()));
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(262.0);
                let fields = |ui: &mut Ui| {
                    if let Ok(mappings) = &mapping {
                        Form::grid(ui, "columns", |form| {
                            self.questions(form, mappings);
                            self.column_fields(form, &mappings[0]);
                        });
                    }
                };
                egui::ScrollArea::vertical()
                    .id_salt("columns")
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, fields);
            });
            let task = self.proposal.get(key.clone(), || {
                let (list, choices, plan) = (self.list.clone(), key.0.clone(), app.editor.plan().clone());
                self.cancelled.clear();
                app.jobs.task("Reading the bookings", move |progress| list.propose(&choices, &plan, progress))
            });
            ui.vertical(|ui| {
                ui.set_height(height);
                match task.shown(ui) {
                    Some(Ok(proposal)) => {
                        self.statuses.extend(proposal.unclear_statuses.iter().cloned());
                        preview(ui, app.editor.plan(), proposal, &mut self.cancelled);
                    }
                    Some(Err(error)) => {
                        self.has_hidden_rows |= matches!(error, ListError::HiddenRows(_));
                        ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", sentence(error)));
                    }
                    None => {}
                }
            });
        });
        self.refusal.show(ui);

        let proposal = self.proposal.peek(&key).and_then(Task::answer).and_then(|answer| answer.as_ref().ok());
        let faulty = proposal.map_or(0, Proposal::faulty_rows);
        if let Some(found) = proposal.map(|proposal| &proposal.lacking_ports).filter(|ports| !ports.is_empty()) {
            ui.horizontal(|ui| {
                if ui.button("Add these ports…").clicked() {
                    app.ask(Voyage::new(app.editor.plan()).adding(found.clone()));
                }
                let ids = listed(found.iter().map(|port| one_line(&port.id)), "and");
                ui.add(egui::Label::new(format!("The list names {ids}, which the voyage lacks.")).truncate());
            });
        } else if faulty > 0 && ui.button("Edit the ports…").clicked() {
            app.ask(Voyage::new(app.editor.plan()));
        }
        let label =
            if faulty > 0 { format!("Import, skipping {}", counted(faulty, "faulty row")) } else { "Import".into() };
        buttons(ui, &label, proposal.is_some_and(|proposal| !proposal.bookings.is_empty()), || {
            let Some(proposal) = proposal else { return Next::Stay };
            let cancelled: Vec<_> = self.cancelled.iter().copied().collect();
            let result = app.editor.edit("Import bookings", |plan| {
                proposal.apply(plan, &cancelled);
                Ok(())
            });
            if result.is_ok() {
                let headers = usual_headers(&self.list);
                app.settings.columns.retain(|(own, _)| *own != headers);
                app.settings.columns.insert(0, (headers, self.choices.columns.clone()));
                app.settings.columns.truncate(MOST_REMEMBERED);
                app.show_own_lots();
                app.tell(Notice::Done(format!("Imported {}.", proposal.summary(cancelled.len()))));
            }
            self.refusal.of(result)
        })
    }
}
