//! Bringing in booking lists, drawings, scans and ships, and saving a ship.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::App;
use super::canvas::Scan;
use super::dialogs::{ImportBookings, ImportDrawing, Question};
use super::jobs::Kind;
use super::picker::{Request, name_of};
use crate::editor::Notice;
use crate::format::{self, ReadError};
use crate::import::bookings::List;
use crate::import::drawing::Drawing;
use crate::model::Plan;

const LIST_EXTENSIONS: [&str; 7] = ["csv", "xlsx", "xls", "ods", "txt", "tsv", "xlsm"];
const SCAN_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

impl App {
    pub(super) fn take_dropped_files(&mut self) {
        let dropped = self.ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped.filter(|_| self.dialogs.is_empty()) {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            match extension.as_str() {
                "dxf" => self.import_drawing(path),
                known if self.document.is_some() && LIST_EXTENSIONS.contains(&known) => self.import_booking_list(path),
                known if self.document.is_some() && SCAN_EXTENSIONS.contains(&known) => self.load_scan(path),
                _ => self.open(path),
            }
        }
    }

    /// Reads a file off the UI thread. `then` is not called if another plan has been opened meanwhile.
    fn read_file<T: Send + 'static, E: std::fmt::Display>(
        &mut self,
        path: PathBuf,
        read: impl FnOnce(&[u8]) -> Result<T, E> + Send + 'static,
        then: impl FnOnce(&mut Self, String, T) + Send + 'static,
    ) {
        let (name, document) = (name_of(&path), self.document_id());
        let work = move |_: &_| {
            let bytes = format::read_bytes(&path).map_err(|error| error.to_string())?;
            read(&bytes).map_err(|error| format!("{}: {error}", path.display()))
        };
        self.jobs.start("Reading", Kind::Watched, work, move |app, result| match result {
            Ok(_) if app.document_id() != document => {}
            Ok(content) => then(app, name, content),
            Err(error) => app.ask(Question::message("The file cannot be read", error)),
        });
    }

    pub(super) fn pick_booking_list(&mut self) {
        let request =
            Request { title: "Import a booking list", kind: ("Booking lists", LIST_EXTENSIONS.into()), save_as: None };
        self.pick_file(request, Self::import_booking_list);
    }

    pub(super) fn import_booking_list(&mut self, path: PathBuf) {
        self.read_file(path, List::read, |app, name, list| app.ask(ImportBookings::new(name, list, &app.settings)));
    }

    pub(super) fn import_pasted_rows(&mut self, text: String) {
        self.jobs.start(
            "Reading",
            Kind::Watched,
            move |_| List::from_text(&text),
            |app, list| match list {
                Ok(list) => app.ask(ImportBookings::new("the pasted rows".into(), list, &app.settings)),
                Err(error) => app.tell(Notice::Refused(format!("The pasted rows cannot be read: {error}."))),
            },
        );
    }

    pub(super) fn pick_drawing(&mut self) {
        let request =
            Request { title: "Import decks from a drawing", kind: ("DXF drawings", vec!["dxf", "DXF"]), save_as: None };
        self.pick_file(request, Self::import_drawing);
    }

    pub(super) fn import_drawing(&mut self, path: PathBuf) {
        self.read_file(path, Drawing::read, |app, name, drawing| app.ask(ImportDrawing::new(name, Arc::new(drawing))));
    }

    pub(super) fn pick_scan(&mut self) {
        let request =
            Request { title: "Trace over a scanned plan", kind: ("Pictures", SCAN_EXTENSIONS.into()), save_as: None };
        self.pick_file(request, Self::load_scan);
    }

    pub(super) fn load_scan(&mut self, path: PathBuf) {
        let longest_side = self.ctx.input(|input| input.max_texture_side);
        self.read_file(path, move |bytes| Scan::decode(bytes, longest_side), Self::show_scan);
    }

    /// Asks for a plan or ship file, and reads it. `then` is not called if another plan has been opened meanwhile.
    fn read_other<T: Send + 'static>(
        &mut self,
        title: &'static str,
        read: fn(&Path) -> Result<T, ReadError>,
        then: fn(&mut Self, String, T),
    ) {
        self.pick_file(Request::ron(title, None), move |app, path| {
            let (name, document) = (name_of(&path), app.document_id());
            app.jobs.start(
                "Reading",
                Kind::Watched,
                move |_| read(&path),
                move |app, result| match result {
                    Ok(_) if app.document_id() != document => {}
                    Ok(content) => then(app, name, content),
                    Err(error) => app.ask(Question::message("The file cannot be read", error)),
                },
            );
        });
    }

    pub(super) fn read_other_plan(&mut self, title: &'static str, then: fn(&mut Self, String, Plan)) {
        self.read_other(title, format::read_plan, then);
    }

    pub(super) fn bring_in_ship(&mut self) {
        self.read_other("Bring in a changed ship", format::read, |app, _, read| {
            if app.editor.attempt("Bring in the ship", |plan| plan.bring_in_ship(read.into_ship())).is_some() {
                app.tell(Notice::Done("The ship is changed, and the stow is kept.".into()));
            }
        });
    }

    pub(super) fn save_ship(&mut self) {
        let name = self.editor.plan().ship.name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        self.pick_file(Request::ron("Save the ship", Some(format!("{name}-ship.ron"))), |app, path| {
            if app.is_own_file(&path) {
                return app.ask(Question::message(
                    "The ship was not saved",
                    "That is the plan's own file. Choose another name.",
                ));
            }
            let (ship, name) = (app.editor.plan().ship.clone(), name_of(&path));
            let work = move |_: &_| format::write_atomic(&path, format::ship_text(&ship).as_bytes());
            app.jobs.start("Saving the ship", Kind::Export, work, move |app, written| match written {
                Ok(()) => app.tell(Notice::Done(format!("Saved {name}"))),
                Err(error) => app.ask(Question::message("The ship was not saved", error)),
            });
        });
    }
}
