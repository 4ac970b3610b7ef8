use egui::Ui;

use super::{Dialog, Next, button_row, main_button};
use crate::ui::App;

type Answer = (&'static str, Box<dyn FnOnce(&mut App)>);

/// Some text, and a button for each answer beside Cancel. Enter gives the first.
pub(in crate::ui) struct Question {
    title: String,
    text: String,
    answers: Vec<Answer>,
    /// Of the button that does nothing.
    refusal: &'static str,
    guards_work: bool,
}

impl Question {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), answers: Vec::new(), refusal: "Cancel", guards_work: false }
    }

    pub fn about_unsaved_work(file_name: &str) -> Self {
        Self {
            guards_work: true,
            ..Self::new("Save your changes?", format!("{file_name} has changes that are not saved."))
        }
    }

    /// With nothing to answer but OK.
    pub fn message(title: impl Into<String>, text: impl ToString) -> Self {
        Self::new(title, text.to_string())
    }

    pub fn answer(mut self, label: &'static str, then: impl FnOnce(&mut App) + 'static) -> Self {
        self.answers.push((label, Box::new(then)));
        self
    }

    /// For a question about what has been done already, and cannot be cancelled.
    pub fn or(self, refusal: &'static str) -> Self {
        Self { refusal, ..self }
    }
}

impl Dialog for Question {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn guards_work(&self) -> bool {
        self.guards_work
    }

    fn outlasts_plan(&self) -> bool {
        self.answers.is_empty()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let text = egui::Label::new(&self.text).selectable(true);
        egui::ScrollArea::vertical().max_height(super::list_height(ui, 60.0)).show(ui, |ui| ui.add(text));
        if self.answers.is_empty() {
            return Next::close_if(button_row(ui, |ui| main_button(ui, "OK", true)));
        }
        let (given, cancelled) = button_row(ui, |ui| {
            let mut press = |index: usize, label| {
                if index == 0 { main_button(ui, label, true) } else { ui.button(label).clicked() }
            };
            let given = self.answers.iter().enumerate().filter(|(index, (label, _))| press(*index, *label)).last();
            (given.map(|(index, _)| index), ui.button(self.refusal).clicked())
        });
        given.into_iter().for_each(|index| self.answers.remove(index).1(app));
        Next::close_if(given.is_some() || cancelled)
    }
}
