//! Drives the app through egui_kittest, by the names that a screen reader would say.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use deckplan::editor::{Editor, Spot};
use deckplan::geometry::point;
use deckplan::model::Plan;
use deckplan::ui::App;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};

/// Waits for work on other threads. The deadline only turns a hang into a failure.
pub fn eventually(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub struct Driver {
    pub harness: Harness<'static, App>,
    pub folder: Arc<tempfile::TempDir>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Driver {
    /// On the start page, at 1280 × 720.
    pub fn new() -> Self {
        Self::in_folder(Arc::new(tempfile::tempdir().unwrap()))
    }

    pub fn in_folder(folder: Arc<tempfile::TempDir>) -> Self {
        deckplan::report::use_only_the_built_in_font();
        let recovery = folder.path().join("recovery");
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.25)
            .renderer(super::raster::Raster::default())
            .build_eframe(|context| App::new(&context.egui_ctx, recovery));

        let mut driver = Self { harness, folder };
        driver.settle();
        driver
    }

    pub fn on(plan: Plan) -> Self {
        let mut driver = Self::new();
        driver.harness.state_mut().show_plan(Editor::new(plan), None);
        driver.settle();
        driver
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state().editor()
    }

    pub fn plan(&self) -> &Plan {
        self.editor().plan()
    }

    /// Runs frames until nothing is left to wait for.
    pub fn settle(&mut self) -> &mut Self {
        let mut idle_frames = 0;
        eventually(|| {
            // The clock stands still meanwhile, so that no notice runs out on a slow machine.
            self.harness.input_mut().time =
                self.harness.state().is_busy().then(|| self.harness.ctx.input(|input| input.time));
            self.harness.step();
            idle_frames = if self.harness.state().is_busy() { 0 } else { idle_frames + 1 };
            idle_frames == 3
        });
        self
    }

    fn names(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|_| true).map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.names().iter().any(|name| name.contains(text))
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        assert!(self.shows(text), "\"{text}\" is not among {:#?}", self.names());
        self
    }

    /// The topmost control of that name, which may go on to give its key or its figures.
    #[track_caller]
    fn control(&self, name: &str) -> Node<'_> {
        let named = |matches: fn(&str, &str) -> bool| {
            let mut nodes = self.harness.query_all_by(|node| node.role() != Role::Label);
            nodes.rfind(|node| node.accesskit_node().label().is_some_and(|label| matches(&label, name)))
        };
        named(|label, name| label == name)
            .or_else(|| named(|label, name| label.starts_with(name)))
            .unwrap_or_else(|| panic!("no \"{name}\" among {:#?}", self.names()))
    }

    #[track_caller]
    pub fn press(&mut self, name: &str) -> &mut Self {
        self.control(name).scroll_to_me();
        self.harness.run_steps(3);
        self.control(name).click();
        self.settle()
    }

    /// Replaces a field's text, and leaves the keyboard in it.
    #[track_caller]
    pub fn fill_in(&mut self, field: &str, text: &str) -> &mut Self {
        self.press(field).harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.key_press(Key::Backspace);
        self.harness.event(Event::Text(text.into()));
        self.settle()
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn enter(&mut self) -> &mut Self {
        self.key(Modifiers::NONE, Key::Enter)
    }

    pub fn escape(&mut self) -> &mut Self {
        self.key(Modifiers::NONE, Key::Escape)
    }

    pub fn event(&mut self, event: Event) -> &mut Self {
        self.harness.event(event);
        self.settle()
    }

    /// Through the command palette.
    pub fn command(&mut self, words: &str) -> &mut Self {
        self.key(Modifiers::COMMAND, Key::K).event(Event::Text(words.into())).enter()
    }

    pub fn find(&mut self, words: &str) -> &mut Self {
        self.key(Modifiers::COMMAND, Key::F).event(Event::Text(words.into())).enter()
    }

    /// Answers the question for a path.
    pub fn choose_file(&mut self, path: &Path) -> &mut Self {
        self.fill_in("Path", &path.to_string_lossy()).enter()
    }

    pub fn choose_own_file(&mut self, name: &str) -> &mut Self {
        let path = self.path(name);
        self.choose_file(&path)
    }

    pub fn drop_file(&mut self, path: &Path) -> &mut Self {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.settle()
    }

    fn on_screen(&self, deck: &str, (x, y): (f64, f64)) -> Pos2 {
        self.harness.state().screen_position(Spot { deck: self.plan().ship.deck_index(deck).unwrap(), at: point(x, y) })
    }

    pub fn hover(&mut self, deck: &str, at: (f64, f64)) -> &mut Self {
        self.event(Event::PointerMoved(self.on_screen(deck, at)))
    }

    pub fn button(&mut self, deck: &str, at: (f64, f64), pressed: bool) -> &mut Self {
        let pos = self.hover(deck, at).on_screen(deck, at);
        self.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE })
    }

    pub fn click(&mut self, deck: &str, at: (f64, f64)) -> &mut Self {
        self.drag(deck, at, at)
    }

    pub fn drag(&mut self, deck: &str, from: (f64, f64), to: (f64, f64)) -> &mut Self {
        self.button(deck, from, true).button(deck, to, false)
    }

    /// From a row of the cargo list.
    pub fn drag_aboard(&mut self, lot: &str, deck: &str, to: (f64, f64)) -> &mut Self {
        self.fill_in("Search the cargo", lot);
        let row = self.control(lot).rect().center();
        self.harness.hover_at(row);
        self.harness.drag_at(row);
        self.settle().event(Event::PointerMoved(row + egui::vec2(40.0, 0.0))).button(deck, to, false)
    }
}
