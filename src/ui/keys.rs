use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::{App, Command, commands};
use crate::geometry::Point;

pub(super) fn read(app: &mut App) {
    if !app.dialogs.is_empty() || app.had_popup {
        return;
    }
    for event in app.ctx.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, pressed: true, modifiers, .. } => press(app, key, modifiers),
            _ if app.was_typing => {}
            // The clipboard's keys come as events of their own.
            Event::Cut => app.request(Command::Cut),
            Event::Copy => app.request(Command::Copy),
            Event::Paste(text) if app.document.is_some() => app.paste(text),
            _ => {}
        }
    }
}

fn press(app: &mut App, key: Key, modifiers: Modifiers) {
    // Ctrl suspends snapping and Alt copies, so either may be down when R or Esc is pressed with units in hand.
    let in_hand = app.editor.carry().is_some() && matches!(key, Key::R | Key::Escape);
    let modifiers =
        if in_hand { Modifiers { shift: modifiers.shift && key == Key::R, ..Modifiers::NONE } } else { modifiers };
    let is_pressed =
        |shortcut: &KeyboardShortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers);
    let command = commands::all().find(|entry| entry.keys.iter().any(is_pressed)).map(|entry| entry.command);
    let edits_text =
        !(modifiers.command || matches!(key, Key::F1 | Key::F8)) || matches!(key, Key::A | Key::Z | Key::Y);
    match command {
        _ if app.was_typing && edits_text => {}
        Some(Command::Cut | Command::Copy | Command::Paste) => {}
        Some(command) => {
            app.ctx.memory_mut(|memory| memory.stop_text_input());
            app.request(command);
        }
        // With a control in focus, the arrows move the focus.
        None if app.ctx.memory(|memory| memory.focused().is_none())
            && !app.editor.gesture().is_dragging()
            && !app.is_on(Command::WorkOrder) =>
        {
            let arrows = [
                (Key::ArrowRight, Point::X),
                (Key::ArrowLeft, Point::NEG_X),
                (Key::ArrowUp, Point::Y),
                (Key::ArrowDown, Point::NEG_Y),
            ];
            if let Some(&(_, way)) = arrows.iter().find(|(arrow, _)| *arrow == key) {
                app.ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                app.editor.nudge(way * if modifiers.shift { 0.1 } else { 0.01 });
            }
        }
        None => {}
    }
}
