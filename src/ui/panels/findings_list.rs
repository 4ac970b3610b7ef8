use std::sync::Arc;

use egui::{Align, Layout, RichText, Sense, Ui};
use itertools::Itertools;

use super::list_row::{ListRow, list};
use crate::check::{Finding, Rule, Verdict};
use crate::editor::Gesture;
use crate::model::{Leg, Subject};
use crate::ui::{App, Command, Pane, theme};
use crate::wording::counted;

const ROW_HEIGHT: f32 = 21.0;
const HEADLINE_HEIGHT: f32 = 35.0;
/// The list takes no more than this share of the height.
const MOST_OF_THE_HEIGHT: f32 = 0.18;

#[derive(Default)]
pub(super) struct State {
    /// The finding last gone to, and its place in the list then.
    current: Option<(Subject, usize)>,
    scroll_to: Option<usize>,
    /// How many rows the pane has room for.
    rows: usize,
}

impl App {
    /// The finding that was last gone to, while its units are selected; or else the selection's first.
    fn current_index(&self) -> Option<usize> {
        let (findings, selected) = (&self.editor.verdict().findings, &self.editor.selection().ids);
        let is_selected = |finding: &Finding| {
            finding.units.iter().any(|id| selected.contains(id)) || finding.units.is_empty() && selected.is_empty()
        };
        let last = self.panels.findings.current.as_ref().filter(|(subject, index)| {
            findings
                .get(*index)
                .is_some_and(|finding| is_selected(finding) && finding.subject(self.editor.shown().plan()) == *subject)
        });
        let first = || {
            findings.iter().take_while(|_| (1..=2).contains(&selected.len())).position(|finding| is_selected(finding))
        };
        last.map(|&(_, index)| index).or_else(first)
    }

    pub(in crate::ui) fn current_finding(&self) -> Option<&Arc<Finding>> {
        self.current_index().map(|index| &self.editor.verdict().findings[index])
    }

    /// When the current finding has been mended, the one that took its place in the list is the next.
    pub(in crate::ui) fn step_finding(&mut self, step: isize) {
        let mended = self.panels.findings.current.as_ref().map_or(0, |&(_, index)| index as isize);
        let next = self.current_index().map_or(mended + step.min(0), |index| index as isize + step);
        let index = next.rem_euclid(self.editor.verdict().findings.len() as isize) as usize;
        self.go_to_finding(index);
        self.panels.findings.scroll_to = Some(index);
    }

    fn go_to_finding(&mut self, index: usize) {
        let finding = self.editor.verdict().findings[index].clone();
        self.panels.findings.current = Some((finding.subject(self.editor.shown().plan()), index));
        if finding.rule == Rule::Stability {
            self.editor.change_filter(|filter| filter.leg = finding.port.map(Leg::leaving));
        }
        self.editor.select_finding(&finding);
        // Blockers on the same deck are part of the picture.
        let plan = self.editor.plan();
        let blockers = finding
            .blockers()
            .iter()
            .filter_map(|&id| plan.unit(id))
            .filter(|placement| Some(placement.deck) == finding.deck);
        let units: Vec<_> = self.editor.selection().units.iter().copied().chain(blockers).collect();
        if !units.is_empty() {
            self.canvas.camera.frame(self.editor.sheet_bounds(&units));
        }
    }
}

/// As much as its rows need. It stays as it is during a gesture, so that the canvas does not move under the pointer.
pub(super) fn height(ui: &Ui, app: &mut App) -> f32 {
    let verdict = app.editor.verdict();
    if matches!(app.editor.gesture(), Gesture::Idle) && !verdict.is_checking {
        app.panels.findings.rows =
            usize::from(verdict.pairs_left_off) + verdict.findings.len() + verdict.unchecked_rules().count();
    }
    let most = if app.is_on(Command::Fold(Pane::Findings)) {
        (ui.available_height() * MOST_OF_THE_HEIGHT / ROW_HEIGHT) as usize
    } else {
        0
    };
    HEADLINE_HEIGHT + app.panels.findings.rows.min(most) as f32 * ROW_HEIGHT
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let (verdict, palette) = (app.editor.verdict().clone(), theme::palette(ui));
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            app.button(ui, Command::ExportReport, Some("Report…"));
            app.button(ui, Command::Waive, Some("Waive…"));
            app.button(ui, Command::MoveClear, None);
            if app.can(Command::RaisePanels) {
                app.button(ui, Command::RaisePanels, Some("Raise the panels"));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let colour = match (verdict.is_clear(), verdict.not_checked.is_empty() && !verdict.is_checking) {
                    (false, _) => palette.finding,
                    (true, false) => palette.text,
                    (true, true) => palette.good,
                };
                ui.add(egui::Label::new(RichText::new(verdict.headline()).size(15.0).color(colour)).truncate());
            });
        });
    });

    if ui.available_height() < ROW_HEIGHT / 2.0 {
        return;
    }
    let plan = app.editor.shown().plan();
    let unchecked = verdict.unchecked_summary(plan);
    let notes: Vec<_> = unchecked.iter().map(|(rule, missing)| format!("{}: {missing}", rule.title())).collect();
    let first = usize::from(verdict.pairs_left_off);
    let (current, scroll_to, mut clicked) = (app.current_index(), app.panels.findings.scroll_to.take(), None);
    list(ui, "findings", ROW_HEIGHT, first + verdict.findings.len() + notes.len(), scroll_to, |ui, row| {
        let note = |ui: &mut Ui, title: &str, text: &str| {
            let row = ListRow::new(ui, ROW_HEIGHT, false, Sense::hover(), || format!("{title}. {text}"));
            row.text((44.0, 122.0), ROW_HEIGHT / 2.0, title, 13.0, palette.caution);
            row.text((124.0, row.rect.width()), ROW_HEIGHT / 2.0, text, 13.0, palette.quiet);
            row.response.on_hover_text(text);
        };
        let Some(index) = row.checked_sub(first) else { return note(ui, "Heap", Verdict::PAIRS_LEFT_OFF) };
        let Some(finding) = verdict.findings.get(index) else {
            return note(ui, "Not checked", &notes[index - verdict.findings.len()]);
        };

        let deck = finding.deck.map_or("ship".into(), |deck| format!("deck {}", plan.ship.decks[deck].id));
        let waiver = finding.waived.as_ref().map(|reason| format!("waived: {reason}"));
        let (subjects, details) =
            (finding.subjects(plan), waiver.into_iter().chain([finding.details(plan)]).join("; "));
        let name = || format!("{}, {deck}, {subjects}: {details}", finding.title());
        let row = ListRow::new(ui, ROW_HEIGHT, current == Some(index), Sense::click(), name);
        let (title, text) =
            if finding.waived.is_some() { (palette.quiet, palette.quiet) } else { (palette.finding, palette.text) };
        let split = (row.rect.width() * 0.48).clamp(300.0, 420.0);
        row.figure(36.0, ROW_HEIGHT / 2.0, &(index + 1).to_string(), 12.0, palette.quiet);
        for (span, cell, colour) in [
            ((44.0, 120.0), finding.title(), title),
            ((124.0, 178.0), &deck, palette.quiet),
            ((182.0, split - 12.0), &subjects, text),
            ((split, row.rect.width()), &details, text),
        ] {
            row.text(span, ROW_HEIGHT / 2.0, cell, 13.0, colour);
        }
        let more = |ui: &mut Ui| drop(ui.label(format!("{} ({})", name(), counted(finding.units.len(), "unit"))));
        clicked = clicked.or(row.response.on_hover_ui(more).clicked().then_some(index));
    });
    clicked.into_iter().for_each(|index| app.go_to_finding(index));
}
