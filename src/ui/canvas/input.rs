//! From egui's events to the editor's plain ones, in sheet coordinates.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Ui};

use super::Canvas;
use crate::editor::{Editor, Pointer, Tool};

/// The panels' resize handles reach this far over the canvas.
const RIM: f32 = 5.0;
const POINTS_A_LINE: f32 = 40.0;
/// In seconds. Whole lines that come so soon after a part of one are from the touchpad too.
const ONE_SWIPE: f64 = 0.4;

#[derive(Default)]
pub(super) struct Input {
    /// The primary button went down on the canvas.
    is_held: bool,
    pub is_panning: bool,
    last: Option<Pos2>,
    /// The time and place of a click that a second could make a double.
    first_click: Option<(f64, Pos2)>,
    /// When a wheel event last came that only a touchpad can have sent.
    last_touch: Option<f64>,
    /// Held back for a frame, with all that came after it, while a field that was typed in takes effect.
    deferred: Vec<Event>,
}

/// Events are taken one by one, so that a click quicker than a frame still lands where it was made.
pub(super) fn read(ui: &Ui, canvas: &mut Canvas, editor: &mut Editor, is_covered: bool, was_typing: bool) {
    let (screen, ctx) = (canvas.camera.screen.shrink(RIM), ui.ctx());
    let is_over =
        |at: Pos2| !is_covered && screen.contains(at) && ctx.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
    let (events, modifiers, space, now) = ui.input(|i| (i.events.clone(), i.modifiers, i.key_down(Key::Space), i.time));
    let pointer = |canvas: &Canvas, at: Pos2, modifiers: Modifiers| Pointer {
        at: canvas.camera.to_sheet(at),
        pixel: 1.0 / canvas.camera.zoom,
        shift: modifiers.shift,
        ctrl: modifiers.command || modifiers.ctrl,
        alt: modifiers.alt,
    };

    let mut events = std::mem::take(&mut canvas.input.deferred).into_iter().chain(events);
    while let Some(event) = events.next() {
        let hovered = canvas.input.last.filter(|&at| is_over(at));
        match event {
            Event::PointerMoved(at) => {
                if let (Some(last), true) = (canvas.input.last.replace(at), canvas.input.is_panning) {
                    canvas.camera.pan(at - last);
                }
            }
            Event::PointerGone if !canvas.input.is_held => canvas.input.last = None,
            Event::PointerButton { pos, pressed: true, .. } if is_over(pos) && was_typing => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                canvas.input.deferred = [event].into_iter().chain(events).collect();
                return ctx.request_repaint();
            }
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_over(pos) => {
                canvas.input.last = Some(pos);
                match button {
                    PointerButton::Primary if !space => {
                        canvas.input.is_held = true;
                        editor.press(pointer(canvas, pos, modifiers));
                    }
                    PointerButton::Primary | PointerButton::Middle => canvas.input.is_panning = true,
                    PointerButton::Secondary if !canvas.input.is_held => editor.point_out(canvas.camera.to_sheet(pos)),
                    _ => {}
                }
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, modifiers } => {
                canvas.input.is_panning = false;
                let (pointer, is_drop) = (pointer(canvas, pos, modifiers), std::mem::take(&mut canvas.expects_drop));
                if std::mem::take(&mut canvas.input.is_held) {
                    let revision = editor.revision();
                    editor.release(pointer);
                    match canvas.input.first_click.take() {
                        _ if editor.revision() != revision => {}
                        Some((time, at)) if now - time < 0.4 && at.distance(pos) < 4.0 => editor.double_click(pointer),
                        _ => canvas.input.first_click = Some((now, pos)),
                    }
                } else if is_drop && is_over(pos) && matches!(editor.tool(), Tool::Place { .. }) {
                    editor.release(pointer);
                    editor.set_tool(Tool::Select);
                }
            }
            Event::PointerButton { button: PointerButton::Middle, pressed: false, .. } => {
                canvas.input.is_panning = false
            }
            Event::Key { key: Key::Space, pressed, .. } if canvas.input.is_held => canvas.input.is_panning = pressed,
            // On Windows a touchpad scrolls by parts of a line, and sideways, as no wheel does.
            Event::MouseWheel { unit: MouseWheelUnit::Line, delta, modifiers, .. }
                if !modifiers.command
                    && hovered.is_some()
                    && (delta.x != 0.0
                        || delta.y.fract() != 0.0
                        || canvas.input.last_touch.is_some_and(|last| now - last < ONE_SWIPE)) =>
            {
                canvas.input.last_touch = Some(now);
                canvas.camera.pan(delta * POINTS_A_LINE);
            }
            // Elsewhere it scrolls by points, and a wheel by lines.
            Event::MouseWheel { unit, delta, modifiers, .. } => match (hovered, unit) {
                (None, _) => {}
                (_, MouseWheelUnit::Point) if !modifiers.command => canvas.camera.pan(delta),
                (Some(at), MouseWheelUnit::Point) => canvas.camera.zoom_about(at, 1.005_f64.powf(delta.y.into())),
                (Some(at), _) => canvas.camera.zoom_about(at, 1.2_f64.powf(delta.y.into())),
            },
            Event::Zoom(factor) => hovered.into_iter().for_each(|at| canvas.camera.zoom_about(at, factor.into())),
            _ => {}
        }
    }
    match canvas.input.last.filter(|&at| canvas.input.is_held || is_over(at)) {
        Some(at) => editor.move_to(pointer(canvas, at, modifiers)),
        None => editor.leave(),
    }
}
