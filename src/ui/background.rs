//! Answers that take too long for a frame, worked out afresh whenever what they are about changes.

use std::sync::Arc;

use super::App;
use super::cached::{Cached, Same};
use super::jobs::Task;
use crate::check::Finding;
use crate::check::route::{Roads, Route, blocked, ports_of, route};
use crate::editor::{Editor, Revision, Tool};
use crate::fill::Access;
use crate::model::{Leg, Lot, LotIndex, PerLot, Placement, PortIndex};

#[derive(Default)]
pub(super) struct Background {
    blocked: Cached<Revision, Task<Option<Vec<Arc<Finding>>>>>,
    access: Cached<AccessKey, Task<Option<Arc<Access>>>>,
    route: Cached<(Revision, Placement, PortIndex), Task<Route>>,
}

type AccessKey = (Revision, Same<PerLot<Lot>>, LotIndex);

impl Background {
    /// The selected unit's way to the quay, and the port at which it is driven.
    pub fn route(&self, editor: &Editor) -> Option<(PortIndex, &Route)> {
        let key = Self::wanted_route(editor)?;
        Some((key.2, self.route.peek(&key)?.answer()?))
    }

    fn wanted_route(editor: &Editor) -> Option<(Revision, Placement, PortIndex)> {
        let (&[placement], Tool::Select, None) = (&*editor.selection().units, editor.tool(), editor.carry()) else {
            return None;
        };
        let is_blocked_at = |port| {
            editor
                .verdict()
                .on_deck(placement.deck)
                .iter()
                .any(|f| f.port == Some(port) && f.units.contains(&placement.unit.id))
        };
        // Where it is blocked; or else at the port on show; or else where it is discharged.
        let rank = |&port: &PortIndex| (is_blocked_at(port), editor.filter().leg == Some(Leg::leaving(port)));
        Some((editor.revision(), placement, ports_of(editor.committed(), placement.unit.lot).max_by_key(rank)?))
    }
}

impl App {
    pub(super) fn work_in_background(&mut self) {
        let (editor, jobs, background) = (&mut self.editor, &mut self.jobs, &mut self.background);
        let revision = editor.revision();
        if editor.needs_blocked() {
            let start = || {
                let inspection = editor.committed().clone();
                jobs.task("Checking the ways out", move |progress| blocked(&inspection, progress).ok())
            };
            if let Some(Some(findings)) = background.blocked.get(revision, start).answer() {
                editor.set_blocked(revision, findings.clone());
                self.ctx.request_repaint();
            }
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
        match Background::wanted_route(editor) {
            Some(key @ (_, placement, port)) => {
                background.route.get(key, || {
                    let inspection = editor.committed().clone();
                    jobs.task("Finding the route", move |_| route(&inspection, &Roads::default(), placement, port))
                });
            }
            None => background.route.clear(),
        }
    }
}
