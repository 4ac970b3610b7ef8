//! Opening, saving and closing, with the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use egui::ViewportCommand;

use super::App;
use super::dialogs::Question;
use super::jobs::Kind;
use super::picker::{Request, name_of};
use crate::editor::{Editor, Notice};
use crate::format::{self, DiskError, Document, Origin, ReadError};
use crate::model::{Plan, Ship};

type Then = Box<dyn FnOnce(&mut App) + Send>;

enum SaveFailure {
    ChangedOnDisk,
    Disk(DiskError),
}

impl App {
    /// Opens a plan, or starts one on a ship. The open plan is given up only once the file has been read.
    pub fn open(&mut self, path: PathBuf) {
        self.load(move || {
            let bytes = format::read_bytes(&path)?;
            Ok(match format::decode(&path, &bytes)? {
                Document::Plan(plan) => (plan, Some(Origin::new(&path, &bytes))),
                Document::Ship(ship) => (Plan::new(ship), None),
            })
        });
    }

    pub(super) fn load(&mut self, read: impl FnOnce() -> Result<(Plan, Option<Origin>), ReadError> + Send + 'static) {
        let work = |_: &_| read().map(|(plan, origin)| (Editor::new(plan), origin));
        self.jobs.start("Opening", Kind::Watched, work, |app, result| match result {
            Ok((editor, origin)) => app.once_saved(Box::new(|app| {
                // Saving may just have changed the very file that was read.
                match origin.as_ref().filter(|origin| origin.has_changed()) {
                    Some(origin) => app.open(origin.path.clone()),
                    None => app.show_plan(editor, origin),
                }
            })),
            Err(error) => app.ask(Question::message("The file cannot be opened", error)),
        });
    }

    /// Does something that ends the open plan, after asking about unsaved work.
    pub(super) fn once_saved(&mut self, then: Then) {
        if !self.has_unsaved_work() {
            return then(self);
        }
        // Only one of the two answers can be given.
        let shared = std::rc::Rc::new(std::cell::Cell::new(Some(then)));
        let other = shared.clone();
        let question = Question::about_unsaved_work(&self.file_name())
            .answer("Save", move |app| shared.take().into_iter().for_each(|then| app.save(then)))
            .answer("Don't save", move |app| other.take().into_iter().for_each(|then| then(app)));
        self.ask(question);
    }

    pub(super) fn close_plan(&mut self) {
        self.once_saved(Box::new(|app| {
            // A blank plan takes its place, which stops all work that was about the old one.
            app.show_plan(Editor::new(Plan::new(Ship::blank())), None);
            app.document = None;
        }));
    }

    pub(super) fn quit(&mut self) {
        if self.jobs.any_of(Kind::Export) {
            return self.tell(Notice::Refused("An export is still being written. Wait for it, or cancel it.".into()));
        }
        if !self.dialogs.iter().any(|open| open.dialog.guards_work()) {
            self.once_saved(Box::new(|app| {
                (app.may_close, app.document) = (true, None);
                app.keep_for_recovery();
                app.ctx.send_viewport_cmd(ViewportCommand::Close);
            }));
        }
    }

    fn origin(&self) -> Option<&Origin> {
        self.document.as_ref()?.origin.as_ref()
    }

    /// What to call files that are made from this plan.
    pub(super) fn file_stem(&self) -> String {
        let own = self.origin().and_then(|origin| origin.path.file_stem()).map(|stem| stem.to_string_lossy().into());
        own.unwrap_or_else(|| self.editor.plan().title().replace(|letter: char| !letter.is_alphanumeric(), "-"))
    }

    pub(super) fn is_own_file(&self, path: &Path) -> bool {
        self.origin().is_some_and(|origin| format::same_file(&origin.path, path))
    }

    /// `then` follows only if the save succeeds.
    pub(super) fn save(&mut self, then: Then) {
        match self.origin().cloned() {
            Some(origin) => self.write(origin.path, true, then),
            None => self.save_as(then),
        }
    }

    pub(super) fn save_as(&mut self, then: Then) {
        let request = Request::ron("Save the plan", Some(format!("{}.ron", self.file_stem())));
        self.pick_file(request, |app, path| app.write(path, false, then));
    }

    /// If `guarded`, it asks before replacing a file that something else has changed.
    fn write(&mut self, path: PathBuf, guarded: bool, then: Then) {
        // One at a time, or an older plan could land last.
        if self.jobs.any_of(Kind::Save) {
            return self.jobs.after_save.push(Box::new(move |app| app.write(path, guarded, then)));
        }
        let Some(id) = self.document_id() else { return };
        let (plan, revision, target) = (self.editor.plan().clone(), self.editor.revision(), path.clone());
        let as_saved = plan.clone();
        let known = self.origin().cloned().filter(|origin| guarded && origin.path == path);
        let work = move |_: &_| {
            if known.is_some_and(|origin| origin.has_changed()) {
                return Err(SaveFailure::ChangedOnDisk);
            }
            let text = format::plan_text(&plan);
            format::write_atomic(&target, text.as_bytes()).map_err(SaveFailure::Disk)?;
            Ok(Origin::new(&target, text.as_bytes()))
        };
        self.jobs.start("Saving", Kind::Save, work, move |app, result| {
            let waiting = std::mem::take(&mut app.jobs.after_save);
            let Some(document) = app.document.as_mut().filter(|document| document.id == id) else { return };
            match result {
                Ok(origin) => {
                    app.settings.remember(&origin.path);
                    (document.origin, document.saved, document.as_saved) = (Some(origin), Some(revision), as_saved);
                    app.tell(Notice::Done(format!("Saved {}", name_of(&path))));
                    waiting.into_iter().for_each(|save| save(app));
                    // An edit made during the save is not in it.
                    if !app.has_unsaved_work() {
                        then(app)
                    }
                }
                Err(SaveFailure::ChangedOnDisk) => {
                    let text = format!(
                        "{} has changed on disk since you opened it. Replacing it loses those changes.",
                        name_of(&path)
                    );
                    let question = Question::new("The file has changed", text)
                        .answer("Save as…", |app| app.save_as(Box::new(|_| {})))
                        .answer("Replace it", |app| app.write(path, false, then));
                    app.ask(question);
                }
                Err(SaveFailure::Disk(error)) => {
                    let text = format!("{error}.\n\nYour work is still here, and any earlier file is as it was.");
                    app.ask(Question::new("The plan was not saved", text).answer("Save as…", |app| app.save_as(then)));
                }
            }
        });
    }
}
