//! Choosing a file: in the system's dialog, or by typing its path where there is none.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};

use egui::Ui;

use super::App;
use super::dialogs::{Dialog, Next, Question, buttons};
use super::form::Form;

/// Whether the system's dialog may be tried. It is off until [`watch_for_failures`], and after a failure.
static HAS_DIALOG: AtomicBool = AtomicBool::new(false);

/// rfd answers a failure as it does Cancel, and tells them apart only in its log.
pub(super) fn watch_for_failures() {
    struct Watch;
    impl log::Log for Watch {
        fn enabled(&self, metadata: &log::Metadata) -> bool {
            metadata.target().starts_with("rfd")
        }

        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) && record.args().to_string().contains("with zenity") {
                HAS_DIALOG.store(false, Ordering::Relaxed);
            }
        }

        fn flush(&self) {}
    }
    log::set_max_level(log::LevelFilter::Error);
    HAS_DIALOG.store(log::set_logger(&Watch).is_ok(), Ordering::Relaxed);
}

pub(super) struct Request {
    pub title: &'static str,
    /// The name of the kind of file, and its extensions, the usual one first.
    pub kind: (&'static str, Vec<&'static str>),
    /// The name to offer, if a file is to be written.
    pub save_as: Option<String>,
}

impl Request {
    pub(super) fn ron(title: &'static str, save_as: Option<String>) -> Self {
        Self { title, kind: ("deckplan files", vec!["ron"]), save_as }
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

type Chosen = Box<dyn FnOnce(&mut App, PathBuf)>;

struct Picker {
    request: Request,
    /// While the system's dialog is up.
    answer: Option<Receiver<Option<PathBuf>>>,
    typed: String,
    chosen: Option<Chosen>,
}

impl App {
    pub(super) fn pick_file(&mut self, request: Request, chosen: impl FnOnce(&mut Self, PathBuf) + 'static) {
        let last = self.settings.recent.first().and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        let folder = last.map(PathBuf::from).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let typed = folder.join(request.save_as.as_deref().unwrap_or_default()).display().to_string();
        let answer = HAS_DIALOG.load(Ordering::Relaxed).then(|| self.show_system_dialog(&request, folder));
        self.ask(Picker { request, answer, typed, chosen: Some(Box::new(chosen)) });
    }

    fn show_system_dialog(&self, request: &Request, folder: PathBuf) -> Receiver<Option<PathBuf>> {
        let dialog = self.file_dialog.clone().unwrap_or_default().set_title(request.title).set_directory(folder);
        let dialog = dialog.add_filter(request.kind.0, &request.kind.1);
        // macOS wants the dialog made on this thread; only the wait is on another.
        let choice: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match &request.save_as {
            Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
            None => Box::pin(dialog.add_filter("All files", &["*"]).pick_file()),
        };
        let ((sender, answer), ctx) = (channel(), self.ctx.clone());
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(choice).map(PathBuf::from));
            ctx.request_repaint();
        });
        answer
    }
}

impl Picker {
    /// `asked` says whether the system's dialog has already asked about replacing `path`.
    fn finish(&mut self, app: &mut App, path: PathBuf, asked: bool) -> Next {
        let Some(chosen) = self.chosen.take() else { return Next::Close };
        let extensions = &self.request.kind.1;
        let is_named =
            path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)));
        let is_saving = self.request.save_as.is_some();
        let full = if is_saving && !is_named { path.with_added_extension(extensions[0]) } else { path.clone() };
        if is_saving && full.exists() && !(asked && full == path) {
            let text = format!("{} already exists.", name_of(&full));
            app.ask(Question::new("Replace the file?", text).answer("Replace", move |app| chosen(app, full)));
        } else {
            chosen(app, full);
        }
        Next::Close
    }
}

impl Dialog for Picker {
    fn title(&self) -> String {
        self.request.title.into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        match self.answer.as_ref().map(Receiver::try_recv) {
            Some(Ok(Some(path))) => return self.finish(app, path, true),
            Some(Ok(None)) if HAS_DIALOG.load(Ordering::Relaxed) => return Next::Close,
            Some(Err(std::sync::mpsc::TryRecvError::Empty)) => {
                ui.label("Choose the file in the system's dialog.");
                self.answer.take_if(|_| ui.button("Type a path instead").clicked());
                return Next::Stay;
            }
            _ => self.answer = None,
        }
        ui.label(format!("Type the path of the file (.{}).", self.request.kind.1.join(", .")));
        Form::grid(ui, "path", |form| form.first_text("Path", &mut self.typed));
        let path = PathBuf::from(self.typed.trim().trim_matches('"'));
        let path =
            path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest));
        let is_file = path.file_name().is_some() && !path.is_dir();
        buttons(ui, if self.request.save_as.is_some() { "Save" } else { "Open" }, is_file, || {
            self.finish(app, path, false)
        })
    }
}
