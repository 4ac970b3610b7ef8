//! When unsaved work is put by, and how it is offered back.

use std::path::PathBuf;
use std::time::Duration;

use egui::Ui;

use super::App;
use super::dialogs::{Dialog, Next, main_button};
use super::jobs::{Jobs, Kind};
use super::picker::name_of;
use crate::editor::{Editor, Notice, Revision};
use crate::format::recovery::{Abandoned, Keeper, abandoned};
use crate::wording::counted;

/// Seconds between writes while edits keep coming. The first edit after a pause is written at once.
const INTERVAL: f64 = 3.0;

pub(super) struct Recovery {
    keeper: Keeper,
    kept: Option<Revision>,
    kept_at: f64,
}

impl Recovery {
    pub fn new(folder: PathBuf, jobs: &Jobs) -> Self {
        let mailbox = jobs.mailbox.clone();
        let failed = move |error| {
            let text = format!("No recovery copy could be kept, so save often. {error}");
            mailbox.post(|app| app.tell(Notice::Refused(text)));
        };
        Self { keeper: Keeper::new(folder, failed), kept: None, kept_at: f64::NEG_INFINITY }
    }
}

impl App {
    pub(super) fn keep_for_recovery(&mut self) {
        let wanted = self.has_unsaved_work().then(|| self.editor.revision());
        let (now, recovery) = (self.ctx.input(|input| input.time), &mut self.recovery);
        match wanted {
            _ if wanted == recovery.kept => return,
            None => recovery.keeper.forget(),
            Some(_) if now < recovery.kept_at + INTERVAL => {
                return self.ctx.request_repaint_after(Duration::from_secs_f64(recovery.kept_at + INTERVAL - now));
            }
            Some(_) => {
                let origin = self.document.as_ref().and_then(|document| document.origin.clone());
                recovery.keeper.keep(self.editor.plan().clone(), origin);
                recovery.kept_at = now;
            }
        }
        recovery.kept = wanted;
    }

    pub(super) fn offer_abandoned_work(&mut self, folder: PathBuf) {
        self.jobs.start(
            "Looking for unsaved work",
            Kind::Quiet,
            move |_| abandoned(&folder),
            |app, found| {
                if !found.is_empty() {
                    app.ask(Offer(found));
                }
            },
        );
    }

    fn recover(&mut self, work: Abandoned) {
        let Abandoned { slot, plan: Ok(plan), origin, .. } = work else { return };
        self.once_saved(Box::new(|app| {
            app.show_plan(Editor::new(plan), origin);
            app.document.iter_mut().for_each(|document| document.saved = None);
            app.recovery.keeper.take_over(slot);
            app.recovery.kept = Some(app.editor.revision());
        }));
    }
}

struct Offer(Vec<Abandoned>);

impl Dialog for Offer {
    fn title(&self) -> String {
        "Unsaved work was found".into()
    }

    fn outlasts_plan(&self) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        ui.label("deckplan ended before this was saved. Your own files are as you last saved them.");
        let (mut recovered, mut discarded) = (None, None);
        for (index, work) in self.0.iter().enumerate().take(5) {
            ui.separator();
            let written = jiff::Zoned::try_from(work.written).map(|time| time.strftime("%Y-%m-%d %H:%M").to_string());
            ui.strong(work.origin.as_ref().map_or("Untitled".into(), |origin| name_of(&origin.path)));
            match &work.plan {
                Ok(plan) => ui.label(format!(
                    "{}, {}, {}",
                    plan.title(),
                    counted(plan.unit_count(), "unit"),
                    written.unwrap_or_default()
                )),
                Err(error) => ui.label(format!("The recovery file is damaged, and cannot be opened. {error}")),
            };
            ui.horizontal(|ui| {
                if work.plan.is_ok()
                    && if index == 0 { main_button(ui, "Recover", true) } else { ui.button("Recover").clicked() }
                {
                    recovered = Some(index);
                }
                if ui.button("Discard").clicked() {
                    discarded = Some(index);
                }
            });
        }
        ui.separator();
        recovered.into_iter().for_each(|index| app.recover(self.0.remove(index)));
        discarded.into_iter().for_each(|index| self.0.remove(index).slot.discard());
        Next::close_if(ui.button("Decide later").clicked() || recovered.is_some() || self.0.is_empty())
    }
}
