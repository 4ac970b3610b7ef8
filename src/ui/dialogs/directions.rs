//! The plan's directions, each as a sentence.

use std::sync::Arc;

use egui::{Align, Button, Layout, Ui};
use itertools::Itertools;

use super::{Dialog, Directing, Next, Question, button_row, list_height, main_button};
use crate::editor::Notice;
use crate::model::{Direction, Plan, Selector};
use crate::ui::App;
use crate::ui::form::named;
use crate::wording::{counted, one_line};

pub(in crate::ui) struct Directions;

impl Dialog for Directions {
    fn title(&self) -> String {
        "Directions".into()
    }

    fn width(&self) -> f32 {
        720.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let (mut edited, mut removed) = (None, None);
        let (plan, profiles) = (app.editor.plan(), app.editor.committed().profiles());
        if plan.directions.is_empty() {
            ui.weak("None yet. A direction keeps some cargo to certain decks, off them, or apart from other cargo.");
        }
        egui::ScrollArea::vertical().max_height(list_height(ui, 40.0)).show(ui, |ui| {
            for (index, direction) in plan.directions.iter().enumerate() {
                ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let mut button = |label: &str, enabled| {
                            named(
                                ui.add_enabled(enabled, Button::new(label)),
                                &format!("{label} direction {}", index + 1),
                            )
                            .clicked()
                        };
                        removed = removed.or(button("Remove", true).then_some(index));
                        let editor = Directing::existing(plan, index);
                        if button("Edit", editor.is_some()) {
                            edited = editor;
                        }
                        if !profiles.iter().any(|lot| lot.directed.bound_by.contains(&index)) {
                            ui.colored_label(ui.visuals().warn_fg_color, "no such cargo");
                        }
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(
                                egui::Label::new(one_line(&format!("{}.  {}", index + 1, direction.describe())))
                                    .truncate(),
                            );
                        });
                    });
                });
            }
        });
        edited.into_iter().for_each(|editor| app.ask(editor));
        if let Some(index) = removed {
            app.editor.change("Remove the direction", |plan| drop(Arc::make_mut(&mut plan.directions).remove(index)));
        }
        button_row(ui, |ui| {
            let is_done = main_button(ui, "Close", true);
            if ui.button("Take over from another plan…").clicked() {
                app.read_other_plan("Take over a plan's directions", take_over);
            }
            if ui.button("New…").clicked() {
                app.ask(Directing::new(Selector::default(), Vec::new()));
            }
            Next::close_if(is_done)
        })
    }
}

fn take_over(app: &mut App, name: String, other: Plan) {
    let Some((added, others)) =
        app.editor.attempt("Take over directions", |plan| Ok(plan.take_over_directions(&other)))
    else {
        return;
    };
    let done = format!("Took over {} from {name}.", counted(added, "direction"));
    if others.is_empty() {
        return app.tell(Notice::Done(done));
    }
    let others = others.iter().map(Direction::describe).join("\n");
    app.ask(Question::message(
        "Some directions do not fit",
        format!("{done} These name a place that this ship lacks:\n\n{others}"),
    ));
}
