//! Answers that take too long for a frame, worked out afresh whenever what they are about changes.

use std::sync::Arc;

use super::App;
use super::cached::{Cached, Same};
use super::jobs::Task;
use crate::check::way::{Route, Ways, blocked, calls_of, way_out};
use crate::check::{Finding, Rule};
use crate::editor::{Editor, Revision, Tool};
use crate::fill::Access;
use crate::model::{Leg, Lot, LotIndex, PerLot, Placement, PortIndex};
use crate::summary::Score;

#[derive(Default)]
pub(super) struct Background {
    blocked: Cached<Revision, Task<Option<Vec<Arc<Finding>>>>>,
    access: Cached<AccessKey, Task<Option<Arc<Access>>>>,
    route: Cached<RouteKey, Task<Route>>,
    scoring: Cached<Revision, Task<Score>>,
    /// Of the plan as it was a moment ago, so that it does not flicker after an edit.
    pub score: Option<Score>,
    ways: Ways,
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

type AccessKey = (Revision, Same<PerLot<Lot>>, LotIndex);

impl Background {
    /// The selected unit's way to the quay, and the port at which it is driven.
    pub fn route(&self, editor: &Editor) -> Option<(Option<PortIndex>, &Route)> {
        let key = self.wanted_route(editor)?;
        Some((key.port, self.route.peek(&key)?.answer()?))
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
        if let Some(fill) = editor.needs_access() {
            let (base, lot) = (fill.base.clone(), fill.lot);
            let key = (revision, Same(base.plan().lots.clone()), lot);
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
