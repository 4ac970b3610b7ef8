//! Steps through the order of work at a port.

use egui::{Key, Modifiers, Ui};
use itertools::Itertools;

use super::section;
use crate::check::way::{Job, Operation};
use crate::model::{Placement, PortIndex};
use crate::summary::{runs, work_at};
use crate::ui::{App, Command, form};
use crate::wording::{one_line, sentence, thousands};

/// `done` is how many jobs come before the one on show.
pub(super) fn show(ui: &mut Ui, app: &mut App, port: &mut PortIndex, done: &mut usize) {
    let (inspection, revision) = (app.editor.committed().clone(), app.editor.revision());
    let plan = inspection.plan();
    section(ui, "Order of work");
    if form::choose(ui, "Port", port, plan.ports.iter_enumerated().map(|(index, port)| (index, one_line(&port.id)))) {
        *done = 0;
    }
    if plan.ports.get(*port).is_none() || app.editor.needs_blocked() {
        return;
    }
    let start = || {
        let (inspection, verdict, port) = (inspection.clone(), app.editor.verdict().clone(), *port);
        app.jobs.task("Working out the order", move |progress| {
            work_at(&inspection, &verdict, port, progress).unwrap_or_default()
        })
    };
    let Some(all) = app.background.work.get((revision, *port), start).shown(ui) else { return };
    let jobs = all.iter().flat_map(|work| work.jobs.iter().map(move |job| (work.operation, job))).collect_vec();
    if jobs.is_empty() {
        ui.label("No cargo is worked there.");
        return;
    }
    let block_starts = all
        .iter()
        .flat_map(runs)
        .scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())))
        .collect_vec();
    let before = *done;
    *done = stepped(ui, *done, &block_starts, jobs.len() - 1);
    let (operation, job) = jobs[*done];
    let Placement { deck, unit } = job.placement;
    ui.heading(format!("{} unit {}", sentence(operation.key()), unit.id));
    ui.label(one_line(&plan.lots[unit.lot].full_title()));
    ui.weak(format!(
        "{} of {} · deck {}",
        thousands(*done + 1),
        thousands(jobs.len()),
        one_line(&plan.ship.decks[deck].id)
    ));
    if job.way.is_none() {
        ui.colored_label(ui.visuals().warn_fg_color, "No order was found that gives it a way.");
    }
    // A change of the tool's settings takes effect first, and takes the picture away.
    let key = (revision, *port, *done);
    if before == *done && (app.background.job.peek(&key).is_none() || !app.editor.has_draft()) {
        let is_absent = |&(index, &(own, _)): &(usize, &(Operation, &Job))| {
            if own == Operation::Load { index > *done } else { index < *done }
        };
        let hidden = jobs.iter().enumerate().filter(is_absent).map(|(_, (_, job))| job.placement.unit.id).collect();
        app.editor.change_filter(|filter| filter.leg = Some(operation.leg(*port)));
        app.editor.select([unit.id]);
        app.editor.show_without(&hidden);
        app.canvas.camera.keep_in_view(unit.pose.at + app.editor.layout().shift(deck));
        app.background.job.get(key, || job.way.as_ref().map(|way| way.poses(&inspection)));
    }
    ui.add_space(6.0);
    app.button(ui, Command::PortPapers, None);
}

/// The job that the slider, the buttons or the arrow keys lead to.
fn stepped(ui: &mut Ui, mut done: usize, block_starts: &[usize], last: usize) -> usize {
    ui.spacing_mut().slider_width = ui.available_width() - 8.0;
    let slider = form::named(ui.add(egui::Slider::new(&mut done, 0..=last).show_value(false)), "Progress of the work");
    let steps = [
        ("« Block", Modifiers::SHIFT, Key::ArrowLeft, block_starts.iter().copied().rfind(|&start| start < done)),
        ("‹", Modifiers::NONE, Key::ArrowLeft, done.checked_sub(1)),
        ("›", Modifiers::NONE, Key::ArrowRight, Some(done + 1).filter(|&next| next <= last)),
        ("Block »", Modifiers::SHIFT, Key::ArrowRight, block_starts.iter().copied().find(|&start| start > done)),
    ];
    ui.horizontal(|ui| {
        for (label, modifiers, key, to) in steps {
            let is_pressed = !slider.has_focus()
                && ui.input(|input| input.key_pressed(key) && input.modifiers.matches_exact(modifiers));
            if ui.add_enabled(to.is_some(), egui::Button::new(label)).clicked() || is_pressed {
                done = to.unwrap_or(done);
                ui.ctx().request_repaint();
            }
        }
    });
    done.min(last)
}
