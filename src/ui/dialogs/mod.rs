//! Modal dialogs. They stack, and only the top one is shown.

mod bookings;
mod changes;
mod directing;
mod directions;
mod drawing;
mod enquiry;
mod export;
mod loaded;
mod lot;
mod pickers;
mod question;
mod search;
mod ship;
mod small;
mod stability;
mod stow;
mod stow_preview;
mod totals;
mod voyage;

use egui::{Align, Button, Id, Key, Layout, Ui};

pub(super) use bookings::ImportBookings;
pub(super) use changes::Changes;
pub(super) use directing::Directing;
pub(super) use directions::Directions;
pub(super) use drawing::ImportDrawing;
pub(super) use enquiry::Enquiry;
pub(super) use export::Export;
pub(super) use loaded::Loaded;
pub(super) use lot::EditLot;
pub(super) use question::Question;
pub(super) use search::Search;
pub(super) use ship::{Holds, Pillars};
pub(super) use small::{Keys, NewPlan, PlanGaps, RepeatBlock, SplitCount, Waive};
pub(super) use stability::{StabilityAndStores, StabilityTables};
pub(super) use stow::StowAll;
pub(super) use totals::Totals;
pub(super) use voyage::Voyage;

use super::App;
use crate::model::Fault;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    Stay,
    Close,
}

impl Next {
    pub fn close_if(is_done: bool) -> Self {
        if is_done { Self::Close } else { Self::Stay }
    }
}

pub(super) trait Dialog {
    fn title(&self) -> String;

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next;

    fn width(&self) -> f32 {
        460.0
    }

    /// Whether it is the question about unsaved work, which must not be put twice.
    fn guards_work(&self) -> bool {
        false
    }

    /// Most dialogs are about the open plan, and close when another is opened.
    fn outlasts_plan(&self) -> bool {
        false
    }
}

pub(super) struct Open {
    pub dialog: Box<dyn Dialog>,
    /// New each time, so that no half-typed text is left from the last.
    id: Id,
    is_fresh: bool,
}

impl Open {
    pub fn new(dialog: impl Dialog + 'static) -> Self {
        Self { dialog: Box::new(dialog), id: Id::unique(fastrand::u64(..)), is_fresh: true }
    }

    pub fn outlasts_plan(&self) -> bool {
        self.dialog.outlasts_plan()
    }
}

pub(super) fn show(app: &mut App) {
    let Some(mut open) = app.dialogs.pop() else { return };
    let (ctx, depth, document) = (app.ctx.clone(), app.dialogs.len(), app.document_id());
    // The Enter that opened a dialog must not also answer it.
    if std::mem::take(&mut open.is_fresh) {
        ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    }
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(18.0).corner_radius(8);
    let modal = egui::Modal::new(open.id).frame(frame).show(&ctx, |ui| {
        ui.set_width(open.dialog.width().min(ctx.content_rect().width() - 70.0));
        // Or a list would get only the room of the frame before, and creep up under the pointer as it grew.
        ui.set_max_height(ctx.content_rect().height() - 60.0);
        ui.heading(open.dialog.title());
        ui.add_space(6.0);
        open.dialog.show(ui, app)
    });
    let is_dismissed = !app.had_popup && ctx.input(|input| input.key_pressed(Key::Escape));
    let same_plan = document == app.document_id() || open.outlasts_plan();
    if modal.inner == Next::Stay && !is_dismissed && same_plan {
        app.dialogs.insert(depth.min(app.dialogs.len()), open);
    } else {
        ctx.request_repaint();
    }
}

/// The height left for a dialog's list, once `rest` is taken by its other parts.
pub(super) fn list_height(ui: &Ui, rest: f32) -> f32 {
    (ui.ctx().content_rect().height() - rest - 130.0).clamp(80.0, 520.0)
}

/// A row of buttons, the first at the right.
pub(super) fn button_row<T>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(10.0);
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
}

/// The button that Enter presses, unless the focus is on another.
pub(super) fn main_button(ui: &mut Ui, label: &str, enabled: bool) -> bool {
    let button = Button::new(label).fill(ui.visuals().selection.bg_fill).min_size(egui::vec2(80.0, 0.0));
    let is_free = ui.memory(|memory| memory.focused().is_none()) || ui.ctx().text_edit_focused();
    ui.add_enabled(enabled, button).clicked() || enabled && is_free && ui.input(|input| input.key_pressed(Key::Enter))
}

/// Cancel, and a main button that does `accept`.
pub(super) fn buttons(ui: &mut Ui, label: &str, enabled: bool, accept: impl FnOnce() -> Next) -> Next {
    match button_row(ui, |ui| (main_button(ui, label, enabled), ui.button("Cancel").clicked())) {
        (true, _) => accept(),
        (_, cancelled) => Next::close_if(cancelled),
    }
}

/// Why the last try to apply a dialog was refused.
#[derive(Default)]
pub(super) struct Refusal(Option<Fault>);

impl Refusal {
    pub fn show(&self, ui: &mut Ui) {
        if let Some(fault) = &self.0 {
            ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", crate::wording::sentence(fault)));
        }
    }

    /// The dialog stays open on a refusal.
    pub fn of<T>(&mut self, result: Result<T, Fault>) -> Next {
        self.0 = result.err();
        Next::close_if(self.0.is_none())
    }
}
