//! Answers that take too long for a frame, worked out afresh whenever what they are about changes.

use std::cell::RefCell;
use std::sync::Arc;

use super::App;
use super::cached::{Cached, Same};
use super::jobs::Task;
use super::revisions::Baseline;
use crate::check::way::{Route, Ways, Work, blocked, calls_of, way_out};
use crate::check::{Finding, Rule};
use crate::editor::{Editor, Revision, Tool};
use crate::fill::Access;
use crate::model::{Leg, Lot, LotIndex, PerLot, Placement, Plan, PortIndex, UnitId};
use crate::summary::{Comparison, Score};

#[derive(Default)]
pub(super) struct Background {
    blocked: Cached<Revision, Task<Option<Vec<Arc<Finding>>>>>,
    access: Cached<AccessKey, Task<Option<Arc<Access>>>>,
    route: Cached<RouteKey, Task<Route>>,
    scoring: Cached<Revision, Task<Score>>,
    /// Of the plan as it was a moment ago, so that it does not flicker after an edit.
    pub score: Option<Score>,
    ways: Ways,
    pub baseline: Option<Baseline>,
    comparing: Cached<(Revision, Same<Plan>), Task<Arc<Comparison>>>,
    /// With the baseline, as the plan was a moment ago.
    pub comparison: Option<Arc<Comparison>>,
    pub raisable: RefCell<Cached<(Revision, Same<Finding>), bool>>,
    pub work: Cached<(Revision, PortIndex), Task<Vec<Work>>>,
    /// The job that is on show, by its plan, its port and the jobs before it, and its way.
    pub job: Cached<(Revision, PortIndex, usize), Option<Route>>,
    /// The port at which the planner has asked to see the way.
    pub chosen_port: Option<PortIndex>,
}

#[derive(Clone, Copy, PartialEq)]
struct RouteKey {
    revision: Revision,
    placement: Placement,
    /// `None` is the empty ship.
    port: Option<PortIndex>,
}

/// With the first unit in hand, if any, and the number of the others.
type AccessKey = (Revision, Same<PerLot<Lot>>, LotIndex, Option<UnitId>, usize);

impl Background {
    /// The selected unit's way to the quay, and the port at which it is driven.
    pub fn route(&self, editor: &Editor) -> Option<(Option<PortIndex>, &Route)> {
        let key = self.wanted_route(editor)?;
        Some((key.port, self.route.peek(&key)?.answer()?))
    }

    /// What the canvas draws: that, or the way of the job that is on show.
    pub fn shown_route(&self, editor: &Editor) -> Option<&Route> {
        match *editor.tool() {
            Tool::Work { port, done } => self.job.peek(&(editor.revision(), port, done))?.as_ref(),
            _ => self.route(editor).map(|(_, route)| route),
        }
    }

    fn wanted_route(&self, editor: &Editor) -> Option<RouteKey> {
        let (&[placement], Tool::Select, None) = (&*editor.selection().units, editor.tool(), editor.carry()) else {
            return None;
        };
        let is_blocked_at = |port| {
            editor
                .verdict()
                .on_deck(placement.deck)
                .iter()
                .any(|f| f.rule == Rule::Blocked && f.port == port && f.units.contains(&placement.unit.id))
        };
        // Where it was asked for; or else where it is blocked; at the port on show; or where it is discharged.
        let rank = |&port: &Option<PortIndex>| {
            let is_on_show = port.is_some_and(|port| editor.filter().leg == Some(Leg::leaving(port)));
            (port == self.chosen_port, is_blocked_at(port), is_on_show)
        };
        let port = calls_of(editor.committed(), placement.unit.lot).into_iter().max_by_key(rank)?;
        Some(RouteKey { revision: editor.revision(), placement, port })
    }
}

impl App {
    pub(super) fn work_in_background(&mut self) {
        let (editor, jobs, background) = (&mut self.editor, &mut self.jobs, &mut self.background);
        let revision = editor.revision();
        if editor.needs_blocked() {
            let start = || {
                let (inspection, ways) = (editor.committed().clone(), background.ways.clone());
                jobs.task("Checking the ways out", move |progress| blocked(&inspection, &ways, progress).ok())
            };
            if let Some(Some(findings)) = background.blocked.get(revision, start).answer() {
                editor.set_blocked(revision, findings.clone());
                self.ctx.request_repaint();
            }
        }
        let start = || {
            let inspection = editor.committed().clone();
            jobs.task("Scoring", move |_| Score::of(&inspection))
        };
        if let Some(score) = background.scoring.get(revision, start).answer() {
            background.score = Some(score.clone());
        }
        match &background.baseline {
            Some(Baseline { plan: old, .. }) => {
                let start = || {
                    let (old, new) = (old.clone(), editor.plan().clone());
                    jobs.task("Comparing", move |_| Arc::new(Comparison::new(&old, &new)))
                };
                let answer = background.comparing.get((revision, Same(old.clone())), start).answer();
                background.comparison = answer.cloned().or(background.comparison.take());
            }
            None => background.comparison = None,
        }
        if let Some((base, lot)) = editor.needs_access().map(|(base, lot)| (base.clone(), lot)) {
            let in_hand = editor.carry().and(editor.selection().units.first()).map(|own| own.unit.id);
            let key = (revision, Same(base.plan().lots.clone()), lot, in_hand, base.plan().unit_count());
            let start = || {
                jobs.task("Working out the drive lanes", move |progress| {
                    Access::new(&base, lot, progress).ok().map(Arc::new)
                })
            };
            if let Some(Some(access)) = background.access.get(key, start).answer() {
                editor.set_access(access.clone());
                self.ctx.request_repaint();
            }
        }
        match background.wanted_route(editor) {
            Some(key) => {
                background.route.get(key, || {
                    let (inspection, ways) = (editor.committed().clone(), background.ways.clone());
                    self.canvas.playback.stop();
                    jobs.task("Finding the way out", move |_| way_out(&inspection, &ways, key.placement, key.port))
                });
            }
            None => {
                background.route.clear();
                background.chosen_port = None;
                self.canvas.playback.stop();
            }
        }
    }
}
