use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Context, Ui, ViewportCommand};

use super::background::Background;
use super::canvas::Canvas;
use super::dialogs::Dialog;
use super::icons::Icons;
use super::jobs::Jobs;
use super::panels::Panels;
use super::recovery::Recovery;
use super::{Command, Pane, dialogs, keys, panels, picker, start, theme};
use crate::editor::{Aids, Editor, Notice, Revision};
use crate::format::Origin;
use crate::import::bookings::ColumnChoices;
use crate::model::{Plan, Selector, Ship};
use crate::report::Paper;

/// What is remembered from one run to the next. egui itself remembers the theme and the sizes.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub recent: Vec<PathBuf>,
    pub aids: Aids,
    pub paper: Paper,
    pub folded: BTreeSet<Pane>,
    /// The planner's corrections to the columns of booking lists, by the lists' headers, the latest first.
    pub columns: Vec<(Vec<String>, ColumnChoices)>,
}

/// How the open plan stands to the disk.
pub(super) struct OpenPlan {
    /// The revision that it was opened at, which tells it from any plan opened later.
    pub id: Revision,
    pub origin: Option<Origin>,
    /// `None` for recovered work, which no revision of is saved.
    pub saved: Option<Revision>,
    /// As it was opened, or last saved.
    pub as_saved: Plan,
}

pub struct App {
    pub(super) ctx: Context,
    /// On the start page it holds a blank plan.
    pub(super) editor: Editor,
    /// `None` on the start page.
    pub(super) document: Option<OpenPlan>,
    pub(super) canvas: Canvas,
    pub(super) panels: Panels,
    pub(super) icons: Icons,
    pub(super) dialogs: Vec<dialogs::Open>,
    pub(super) jobs: Jobs,
    pub(super) background: Background,
    pub(super) recovery: Recovery,
    pub(super) settings: Settings,
    /// Carried out at the end of the frame, after any field that was being typed in has had its say.
    pub(super) requests: Vec<Command>,
    /// With the time at which it came.
    pub(super) notice: Option<(Notice, f64, Revision)>,
    /// As of the last frame: Esc has cleared both by the time that this one starts.
    pub(super) was_typing: bool,
    pub(super) had_popup: bool,
    pub(super) may_close: bool,
    /// Made with the window for its parent, so that it cannot fall behind that.
    pub(super) file_dialog: Option<rfd::AsyncFileDialog>,
    title: String,
}

impl App {
    pub fn new(ctx: &Context, recovery_folder: PathBuf) -> Self {
        theme::install(ctx);
        // The canvas and the lists leave out what is not in view. egui would measure every mesh again in each frame.
        ctx.tessellation_options_mut(|options| options.coarse_tessellation_culling = false);
        let jobs = Jobs::new(ctx);
        let mut app = Self {
            ctx: ctx.clone(),
            editor: Editor::new(Plan::new(Ship::blank())),
            document: None,
            canvas: Canvas::new(ctx),
            panels: Panels::default(),
            icons: Icons::new(ctx),
            dialogs: Vec::new(),
            recovery: Recovery::new(recovery_folder.clone(), &jobs),
            jobs,
            background: Background::default(),
            settings: Settings::default(),
            requests: Vec::new(),
            notice: None,
            was_typing: false,
            had_popup: false,
            may_close: false,
            file_dialog: None,
            title: String::new(),
        };
        app.offer_abandoned_work(recovery_folder);
        app
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    pub fn editor_mut(&mut self) -> &mut Editor {
        &mut self.editor
    }

    /// Where a point of a deck is on screen.
    pub fn screen_position(&self, spot: crate::editor::Spot) -> egui::Pos2 {
        self.canvas.camera.to_screen(self.editor.layout().on_sheet(spot))
    }

    pub fn is_busy(&self) -> bool {
        self.jobs.any()
            || !self.requests.is_empty()
            || self.editor.needs_blocked()
            || self.editor.needs_access().is_some()
    }

    pub fn request(&mut self, command: Command) {
        self.requests.push(command);
        self.ctx.request_repaint();
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.document.as_ref().is_some_and(|document| document.saved != Some(self.editor.revision()))
    }

    /// Replaces the open plan, without asking.
    pub fn show_plan(&mut self, editor: Editor, origin: Option<Origin>) {
        origin.iter().for_each(|origin| self.settings.remember(&origin.path));
        self.document = Some(OpenPlan {
            id: editor.revision(),
            origin,
            saved: Some(editor.revision()),
            as_saved: editor.plan().clone(),
        });
        (self.editor, self.panels, self.notice) = (editor, Panels::default(), None);
        self.canvas.start_afresh();
        self.background = Background::default();
        self.jobs.stop_edits();
        self.dialogs.retain(dialogs::Open::outlasts_plan);
    }

    pub(super) fn ask(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.push(dialogs::Open::new(dialog));
        self.ctx.request_repaint();
    }

    pub(super) fn tell(&mut self, notice: Notice) {
        self.notice = Some((notice, self.ctx.input(|input| input.time), self.editor.revision()));
        self.ctx.request_repaint();
    }

    pub(super) fn document_id(&self) -> Option<Revision> {
        self.document.as_ref().map(|document| document.id)
    }

    pub(super) fn file_name(&self) -> String {
        let origin = self.document.as_ref().and_then(|document| document.origin.as_ref());
        origin.map_or_else(|| "Untitled".into(), |origin| picker::name_of(&origin.path))
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.finish_jobs();
        self.editor.set_aids(self.settings.aids);
        keys::read(self);
        self.take_dropped_files();

        panels::menu_bar(ui, self);
        if self.document.is_some() {
            panels::around_canvas(ui, self);
        } else {
            start::page(ui, self);
        }
        dialogs::show(self);
        for command in std::mem::take(&mut self.requests) {
            self.run(command);
        }
        if let Some(place) = self.editor.take_marked_place() {
            self.ask(dialogs::Directing::new(Selector::default(), vec![place]));
        }
        if let Some(notice) = self.editor.take_notice() {
            self.tell(notice);
        }
        self.stop_outdated_jobs();
        self.work_in_background();
        self.keep_for_recovery();
        self.update_title();
        (self.was_typing, self.had_popup) = (self.ctx.text_edit_focused(), egui::Popup::is_any_open(&self.ctx));
    }

    fn guard_close(&mut self) {
        if self.ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.quit();
        }
    }

    fn update_title(&mut self) {
        let title = match &self.document {
            Some(_) => format!("{}{} - deckplan", if self.has_unsaved_work() { "*" } else { "" }, self.file_name()),
            None => "deckplan".into(),
        };
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl Settings {
    pub fn remember(&mut self, path: &std::path::Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.into());
        self.recent.truncate(8);
    }
}

impl eframe::App for App {
    /// Also called while the window is hidden, when work must still be kept and a close still be questioned.
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.finish_jobs();
        self.keep_for_recovery();
        self.guard_close();
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.file_dialog.get_or_insert_with(|| rfd::AsyncFileDialog::new().set_parent(frame));
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.settings);
    }
}
