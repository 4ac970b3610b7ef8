use egui::{Button, Key, TextEdit, Ui};

use super::{Dialog, Next, Refusal, buttons, list_height};
use crate::format::samples;
use crate::model::{Plan, Port};
use crate::ui::App;
use crate::ui::form::{Form, named};

pub(in crate::ui) struct Voyage {
    name: Option<String>,
    revision: Option<String>,
    /// Each with the id that it has in the plan, if it is not new.
    ports: Vec<(Option<String>, Port)>,
    adding: String,
    refusal: Refusal,
}

impl Voyage {
    pub fn new(plan: &Plan) -> Self {
        let ports = plan.ports.iter().map(|port| (Some(port.id.clone()), port.clone())).collect();
        Self {
            name: plan.name.clone(),
            revision: plan.revision.clone(),
            ports,
            adding: String::new(),
            refusal: Refusal::default(),
        }
    }

    pub fn adding(mut self, ports: Vec<Port>) -> Self {
        self.ports.extend(ports.into_iter().map(|port| (None, port)));
        self
    }

    fn add_typed_ports(&mut self) {
        self.ports.extend(Port::list(&std::mem::take(&mut self.adding)).into_iter().map(|port| (None, port)));
    }

    fn port_rows(&mut self, ui: &mut Ui) {
        let (count, mut swap, mut remove) = (self.ports.len(), None, None);
        for (index, (_, port)) in self.ports.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let mut name = port.name.clone().unwrap_or_default();
                named(
                    ui.add(TextEdit::singleline(&mut port.id).desired_width(76.0)),
                    &format!("Code of port {}", index + 1),
                );
                named(
                    ui.add(TextEdit::singleline(&mut name).hint_text("Name").desired_width(160.0)),
                    &format!("Name of port {}", index + 1),
                );
                port.name = Some(name).filter(|name| !name.is_empty());
                let mut button = |label: &str, enabled| {
                    named(ui.add_enabled(enabled, Button::new(label)), &format!("{label}: {}", port.id)).clicked()
                };
                swap = swap.or(button("Earlier", index > 0).then(|| index - 1));
                swap = swap.or(button("Later", index + 1 < count).then_some(index));
                remove = remove.or(button("Remove", true).then_some(index));
            });
        }
        swap.into_iter().for_each(|index| self.ports.swap(index, index + 1));
        remove.into_iter().for_each(|index| drop(self.ports.remove(index)));
    }
}

impl Dialog for Voyage {
    fn title(&self) -> String {
        "Voyage and ports".into()
    }

    fn width(&self) -> f32 {
        490.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        Form::grid(ui, "voyage", |form| {
            form.optional_text("Voyage", &mut self.name);
            form.optional_text("Revision", &mut self.revision);
        });
        ui.add_space(6.0);
        ui.weak("Ports in calling order. A port that is called at twice needs two codes.");
        egui::ScrollArea::vertical().max_height(list_height(ui, 190.0)).show(ui, |ui| self.port_rows(ui));
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.adding)
                .hint_text("Codes, such as DEBRV, BEZEE, USBAL")
                .desired_width(251.0);
            let field = named(ui.add(field), "Ports to add");
            if self.ports.is_empty() && !field.lost_focus() && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            let is_entered = field.lost_focus()
                && !self.adding.trim().is_empty()
                && ui.input_mut(|input| input.consume_key(Default::default(), Key::Enter));
            if ui.button("Add ports").clicked() || is_entered {
                self.add_typed_ports();
                field.request_focus();
            }
        });
        self.refusal.show(ui);
        buttons(ui, "Apply", true, || {
            self.add_typed_ports();
            self.ports.iter_mut().for_each(|(_, port)| port.id = port.id.trim().into());
            let result = app.editor.edit("Change the voyage", |plan| {
                (plan.name, plan.revision) = (self.name.clone(), self.revision.clone());
                let is_new_voyage = plan.ports.is_empty();
                plan.set_ports(self.ports.clone())?;
                if is_new_voyage {
                    samples::give_usual_stores(plan);
                }
                Ok(())
            });
            self.refusal.of(result)
        })
    }
}
