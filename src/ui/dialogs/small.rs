//! Dialogs of a few fields.

use std::sync::Arc;

use egui::Ui;

use super::{Dialog, Next, button_row, buttons, list_height, main_button};
use crate::check::Finding;
use crate::editor::Repeat;
use crate::model::{Clearances, HeavyGaps, Plan, Quantity};
use crate::ui::commands::{self, GESTURES};
use crate::ui::form::Form;
use crate::ui::{App, start};
use crate::wording::{counted, thousands};

pub(in crate::ui) struct NewPlan;

impl Dialog for NewPlan {
    fn title(&self) -> String {
        "New plan: choose the ship".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        Next::close_if(start::ship_choices(ui, app) | button_row(ui, |ui| ui.button("Cancel").clicked()))
    }
}

pub(in crate::ui) struct PlanGaps {
    all: Clearances,
    heavy: HeavyGaps,
    has_heavy: bool,
}

impl PlanGaps {
    pub fn new(plan: &Plan) -> Self {
        Self { all: plan.clearances, heavy: plan.heavy_gaps.unwrap_or_default(), has_heavy: plan.heavy_gaps.is_some() }
    }
}

impl Dialog for PlanGaps {
    fn title(&self) -> String {
        "Gaps".into()
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        ui.weak(
            "The room that every unit needs, unless its lot says otherwise. Between two units the stricter governs.",
        );
        let is_valid = Form::grid(ui, "gaps", |form| {
            gap_fields(form, &mut self.all);
            form.row("Heavy cargo", |form| form.ui.checkbox(&mut self.has_heavy, "Has wider gaps, for its lashings"));
            if self.has_heavy {
                form.number("Heavier than", &mut self.heavy.over, Quantity::WEIGHT);
                form.gaps("To other cargo", &mut self.heavy.cargo);
            }
        });
        buttons(ui, "Apply", is_valid, || {
            app.editor.change("Change the gaps", |plan| {
                plan.clearances = self.all;
                plan.heavy_gaps = self.has_heavy.then_some(self.heavy);
            });
            Next::Close
        })
    }
}

pub(super) fn gap_fields(form: &mut Form, clearances: &mut Clearances) {
    form.gaps("To cargo", &mut clearances.cargo);
    form.gaps("To structure", &mut clearances.structure);
    form.number("Overhead", &mut clearances.overhead, Quantity::GAP);
}

#[derive(Default)]
pub(in crate::ui) struct RepeatBlock {
    along: Option<i16>,
    across: Option<i16>,
}

impl Dialog for RepeatBlock {
    fn title(&self) -> String {
        "Repeat as a row or grid".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let is_valid = Form::grid(ui, "repeat", |form| {
            form.count("Fore and aft", &mut self.along, "in all; a minus goes aft");
            form.count("Across", &mut self.across, "in all; a minus goes to starboard");
            form.start_at_the_top();
        });
        let repeat = Repeat { along: self.along.unwrap_or(1).into(), across: self.across.unwrap_or(1).into() };
        let added = repeat.copies().saturating_mul(app.editor.selection().units.len());
        ui.weak(format!("Adds {} at the required gaps.", counted(added, "unit")));
        buttons(ui, "Repeat", is_valid && added > 0, || {
            app.editor.repeat(repeat);
            Next::Close
        })
    }
}

#[derive(Default)]
pub(in crate::ui) struct SplitCount(Option<usize>);

impl Dialog for SplitCount {
    fn title(&self) -> String {
        "Split by a count".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let selected = app.editor.selection().units.len();
        let is_valid = Form::grid(ui, "split", |form| {
            form.count("Units", &mut self.0, &format!("of {}, from its open end", thousands(selected)));
            form.start_at_the_top();
        });
        let count = self.0.filter(|count| is_valid && (1..selected).contains(count));
        buttons(ui, "Take them in hand", count.is_some(), || {
            app.editor.split_off(count.unwrap_or_default());
            Next::Close
        })
    }
}

pub(in crate::ui) struct Waive {
    finding: Arc<Finding>,
    reason: String,
}

impl Waive {
    pub fn new(finding: Arc<Finding>) -> Self {
        Self { reason: finding.waived.clone().unwrap_or_default(), finding }
    }
}

impl Dialog for Waive {
    fn title(&self) -> String {
        "Waive the finding".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let (finding, plan) = (&self.finding, app.editor.plan());
        ui.label(format!("{}, {}: {}", finding.title(), finding.subjects(plan), finding.details(plan)));
        ui.weak("It is still printed, with your reason. The waiver lapses if its units move, its figures worsen, or other units block its way.");
        Form::grid(ui, "waiver", |form| form.first_text("Reason", &mut self.reason));
        if finding.waived.is_some() && ui.button("Withdraw the waiver").clicked() {
            app.editor.waive(finding, None);
            return Next::Close;
        }
        buttons(ui, "Waive", !self.reason.trim().is_empty(), || {
            app.editor.waive(finding, Some(self.reason.trim().into()));
            Next::Close
        })
    }
}

pub(in crate::ui) struct Keys;

impl Dialog for Keys {
    fn title(&self) -> String {
        "Keys".into()
    }

    fn width(&self) -> f32 {
        960.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut App) -> Next {
        let keyed = commands::all().filter(|entry| !entry.keys.is_empty());
        let keyed: Vec<_> = keyed.map(|entry| (entry.label.trim_end_matches('…'), entry.key_text(ui.ctx()))).collect();
        let gestures: Vec<_> = GESTURES.iter().map(|&(what, how)| (what, how.to_owned())).collect();
        let (first, second) = keyed.split_at(keyed.len().div_ceil(2));
        egui::ScrollArea::both().max_height(list_height(ui, 40.0)).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (index, column) in [first, second, &gestures].into_iter().enumerate() {
                    egui::Grid::new(index).striped(true).min_row_height(17.0).spacing([14.0, 3.0]).show(ui, |ui| {
                        for (what, how) in column {
                            ui.label(*what);
                            ui.weak(how);
                            ui.end_row();
                        }
                    });
                    ui.add_space(10.0);
                }
            });
        });
        Next::close_if(button_row(ui, |ui| main_button(ui, "Close", true)))
    }
}
