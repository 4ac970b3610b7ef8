//! Work that is done off the UI thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};

use super::App;
use super::dialogs::Question;
use crate::editor::{Notice, Revision};
use crate::progress::Progress;

type Finish = Box<dyn FnOnce(&mut App) + Send>;

/// Lets another thread have something done to the app.
#[derive(Clone)]
pub(super) struct Mailbox(Sender<Finish>, egui::Context);

impl Mailbox {
    pub fn post(&self, finish: impl FnOnce(&mut App) + Send + 'static) {
        // Nobody is left to tell once the window has closed.
        let _ = self.0.send(Box::new(finish));
        self.1.request_repaint();
    }
}

/// How a job stands to the window.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Its progress is shown, and the planner may cancel it.
    Watched,
    /// As watched, and its answer is an edit to this revision of the plan, so any other edit stops it.
    Edit(Revision),
    /// As watched, and it writes a file, so the window waits for it before it closes.
    Export,
    /// It runs to its end.
    Save,
    Quiet,
}

pub(super) struct Job {
    pub label: &'static str,
    pub kind: Kind,
    pub progress: Arc<Progress>,
}

pub(super) struct Task<T> {
    answer: Arc<OnceLock<T>>,
    progress: Arc<Progress>,
}

impl<T> Task<T> {
    pub fn answer(&self) -> Option<&T> {
        self.answer.get()
    }

    /// The answer, or else a progress bar in its place.
    pub fn shown(&self, ui: &mut egui::Ui) -> Option<&T> {
        if self.answer().is_none() {
            super::form::named(ui.add(egui::ProgressBar::new(self.progress.share()).desired_height(8.0)), "Working");
            ui.ctx().request_repaint_after_secs(0.1);
        }
        self.answer()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub(super) struct Jobs {
    pub running: Vec<Job>,
    /// Saves that wait for the one that is running.
    pub after_save: Vec<Finish>,
    pub mailbox: Mailbox,
    inbox: Receiver<Finish>,
}

impl Jobs {
    pub fn new(ctx: &egui::Context) -> Self {
        let (sender, inbox) = channel();
        Self { running: Vec::new(), after_save: Vec::new(), mailbox: Mailbox(sender, ctx.clone()), inbox }
    }

    pub fn any(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn any_of(&self, kind: Kind) -> bool {
        self.running.iter().any(|job| job.kind == kind)
    }

    /// Whether some job is about to edit the plan. A second would only outdate it.
    pub fn any_edit(&self) -> bool {
        self.running.iter().any(|job| matches!(job.kind, Kind::Edit(_)))
    }

    /// Runs `work` on another thread, and then `finish` on this one, unless it has been cancelled.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: &'static str,
        kind: Kind,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: impl FnOnce(&mut App, T) + Send + 'static,
    ) -> Arc<Progress> {
        let (progress, mailbox) = (Arc::new(Progress::default()), self.mailbox.clone());
        self.running.push(Job { label, kind, progress: progress.clone() });
        let own = progress.clone();
        std::thread::spawn(move || {
            // With threads of its own, a long job cannot hold up the live check, which uses the shared ones.
            let pool = || rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build().expect("threads can be started");
            let result = catch_unwind(AssertUnwindSafe(|| pool().install(|| work(&own))));
            mailbox.post(move |app| {
                app.jobs.running.retain(|job| !Arc::ptr_eq(&job.progress, &own));
                match result {
                    Ok(_) if own.go_on().is_err() => {}
                    Ok(value) => finish(app, value),
                    Err(panic) => {
                        let cause = panic
                            .downcast_ref::<String>()
                            .map(String::as_str)
                            .or(panic.downcast_ref::<&str>().copied());
                        let text = format!(
                            "This is a fault in deckplan; your plan is as it was.\n\n{}",
                            cause.unwrap_or_default()
                        );
                        app.ask(Question::message(format!("{label} failed"), text));
                    }
                }
            });
        });
        progress
    }

    /// For an answer that is looked at when it is there, and no longer wanted once the task is dropped.
    pub fn task<T: Send + Sync + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Task<T> {
        let answer = Arc::new(OnceLock::new());
        let slot = answer.clone();
        Task { answer, progress: self.start(label, Kind::Quiet, work, move |_, value| drop(slot.set(value))) }
    }

    pub fn stop_edits(&mut self) {
        for job in self.running.extract_if(.., |job| matches!(job.kind, Kind::Edit(_))) {
            job.progress.cancel();
        }
    }

    /// Some libraries cannot be interrupted, so a cancelled job is simply no longer waited for.
    pub fn cancel(&mut self, progress: &Arc<Progress>) {
        progress.cancel();
        self.running.retain(|job| !Arc::ptr_eq(&job.progress, progress));
    }
}

impl App {
    pub(super) fn finish_jobs(&mut self) {
        while let Ok(finish) = self.jobs.inbox.try_recv() {
            finish(self);
        }
    }

    pub(super) fn stop_outdated_jobs(&mut self) {
        let revision = self.editor.revision();
        let is_outdated = |job: &&Job| matches!(job.kind, Kind::Edit(of) if of != revision);
        while let Some(job) = self.jobs.running.iter().find(is_outdated) {
            let (label, progress) = (job.label, job.progress.clone());
            self.jobs.cancel(&progress);
            self.tell(Notice::Refused(format!("{label} was stopped, because the plan changed.")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_stops_the_job_that_it_outdates() {
        let folder = tempfile::tempdir().unwrap();
        let mut app = App::new(&egui::Context::default(), folder.path().into());
        let progress = app.jobs.start("Stowing", Kind::Edit(app.editor.revision()), |_| {}, |_, ()| {});
        app.stop_outdated_jobs();
        assert!(progress.go_on().is_ok());
        app.editor.change("Rename", |plan| plan.name = Some("Another".into()));
        app.stop_outdated_jobs();
        assert!(progress.go_on().is_err() && !app.jobs.any_edit());
    }

    #[test]
    fn a_job_that_panics_leaves_a_message_and_the_window() {
        let folder = tempfile::tempdir().unwrap();
        let mut app = App::new(&egui::Context::default(), folder.path().into());
        app.jobs.start("Doomed", Kind::Watched, |_| panic!("as planned"), |_, ()| unreachable!());
        while app.jobs.any() {
            app.jobs.inbox.recv().unwrap()(&mut app);
        }
        assert_eq!(app.dialogs.iter().map(|open| open.dialog.title()).collect::<Vec<_>>(), ["Doomed failed"]);
    }
}
