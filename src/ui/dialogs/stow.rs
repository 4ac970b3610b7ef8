//! Stow all: a plan for each aim, to flip through before one is taken.

use egui::Ui;

use super::{Dialog, Next, button_row, list_height, main_button, stow_preview};
use crate::check::Inspection;
use crate::editor::Revision;
use crate::fill::{Aim, StowOptions, Stowage, replan, stow_all};
use crate::summary::{Score, lot_totals};
use crate::ui::App;
use crate::ui::jobs::Task;
use crate::wording::{counted, whole_tonnes};

/// No more lots than this are named as left behind.
const MOST_NAMED: usize = 500;

#[derive(Default)]
pub(in crate::ui) struct StowAll {
    crosswise: bool,
    /// Whether what is placed is taken up first.
    replans: bool,
    /// One for each of the first so many aims. Only the last may still be running.
    offers: Vec<Task<Option<Offer>>>,
    /// Of the plan that they were made from.
    revision: Option<Revision>,
    is_stopped: bool,
    chosen: Option<usize>,
}

struct Offer {
    stowage: Stowage,
    inspection: Inspection,
    score: Score,
}

impl StowAll {
    pub fn replanning() -> Self {
        Self { replans: true, ..Self::default() }
    }

    fn name(&self) -> &'static str {
        if self.replans { "Replan" } else { "Stow all" }
    }

    fn offer(&self, index: usize) -> Option<&Offer> {
        self.offers.get(index)?.answer()?.as_ref()
    }

    fn running(&self) -> Option<&Task<Option<Offer>>> {
        self.offers.last().filter(|task| task.answer().is_none())
    }

    /// Starts on the next aim when the last is done.
    fn go_on(&mut self, app: &mut App) {
        if self.revision.replace(app.editor.revision()) != Some(app.editor.revision()) {
            self.offers.clear();
        }
        let Some(&aim) = Aim::ALL.get(self.offers.len()).filter(|_| self.running().is_none() && !self.is_stopped)
        else {
            return;
        };
        let (start, options) =
            (app.editor.committed().clone(), StowOptions { crosswise: self.crosswise, aim, ..StowOptions::default() });
        let stow = if self.replans { replan } else { stow_all };
        self.offers.push(app.jobs.task("Stowing", move |progress| {
            let stowage = stow(&start, &options, progress).ok()?;
            let inspection = start.follow(stowage.plan.clone());
            Some(Offer { score: Score::of(&inspection), stowage, inspection })
        }));
    }

    /// The planner's choice, or else the first of those that leave least behind.
    fn shown(&self) -> Option<usize> {
        let ready = (0..self.offers.len()).filter_map(|index| Some((self.offer(index)?.stowage.units_left(), index)));
        self.chosen.or(ready.min().map(|(_, index)| index))
    }

    fn tabs(&mut self, ui: &mut Ui) {
        for (index, aim) in Aim::ALL.into_iter().enumerate() {
            let tab = egui::Button::selectable(self.shown() == Some(index), aim.title());
            if ui.add_enabled(self.offer(index).is_some(), tab).clicked() {
                self.chosen = Some(index);
            }
        }
        ui.separator();
        if ui.checkbox(&mut self.crosswise, "Leftover strips may take cars across").changed() {
            *self = Self { crosswise: self.crosswise, replans: self.replans, ..Self::default() };
        }
        if self.running().is_some() {
            ui.separator();
            if self.shown().is_some() && ui.button("Stop").on_hover_text("Keeps the plans that are ready.").clicked() {
                self.offers.pop();
                self.is_stopped = true;
            }
            self.running().map(|task| task.shown(ui));
        }
    }
}

impl Dialog for StowAll {
    fn title(&self) -> String {
        self.name().into()
    }

    fn width(&self) -> f32 {
        900.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let waiting: usize = lot_totals(app.editor.plan()).iter().map(|total| total.waiting()).sum();
        if waiting == 0 && !self.replans {
            ui.label("No booked unit is waiting. Import a booking list, give a lot a count, or use Stow > Replan to stow her anew.");
            return Next::close_if(button_row(ui, |ui| main_button(ui, "OK", true)));
        }
        ui.horizontal(|ui| self.tabs(ui));
        self.go_on(app);
        ui.separator();
        let (offer, height) = (self.shown().and_then(|index| self.offer(index)), list_height(ui, 70.0));
        ui.vertical(|ui| {
            ui.set_height(height);
            match offer {
                Some(offer) => show_offer(ui, offer),
                None if self.replans => {
                    drop(ui.weak("Stowing it all anew. What is locked or has sailed stays where it is."))
                }
                None => drop(ui.weak(format!(
                    "Finding places for {}. What is placed stays where it is.",
                    counted(waiting, "booked unit")
                ))),
            }
        });
        let (is_taken, is_cancelled) =
            button_row(ui, |ui| (main_button(ui, "Take this plan", offer.is_some()), ui.button("Cancel").clicked()));
        if let Some((offer, revision)) = offer.zip(self.revision).filter(|_| is_taken) {
            app.editor.accept_stowage(self.name(), revision, &offer.stowage);
        }
        Next::close_if(is_taken || is_cancelled)
    }
}

fn show_offer(ui: &mut Ui, Offer { stowage, inspection, score }: &Offer) {
    ui.strong(stowage.summary());
    let ballast = score.ballast.map(|ballast| format!(" Most ballast: {}.", whole_tonnes(ballast))).unwrap_or_default();
    ui.label(format!("{}. Worst list: {}.{ballast}", score.plainness_text(), score.heel_text()))
        .on_hover_text("A crumb is a block of under 12 cars from a large lot. List is the cargo's heeling moment.");
    if !stowage.left.is_empty() {
        egui::ScrollArea::vertical().id_salt("left").max_height(58.0).auto_shrink([false, true]).show(ui, |ui| {
            for left in stowage.left.iter().take(MOST_NAMED) {
                ui.colored_label(ui.visuals().warn_fg_color, left.describe(&stowage.plan));
            }
        });
    }
    stow_preview::show(ui, inspection);
}
