//! Selection, gestures, snapping and history. It knows nothing of egui or the disk.
//!
//! A gesture shows its result as a draft, which is checked like any plan. Only [`Editor::edit`] changes the plan.

mod area_tool;
mod arrange;
mod blocks;
mod carry;
mod clipboard;
mod contact;
mod fill_tool;
mod filter;
mod history;
mod layout;
mod measure;
mod panels;
mod pointer;
mod selection;
mod ship_tool;
mod snap;
mod stow_commands;
mod stretch;
mod tool;

use std::sync::Arc;

use crate::check::{Finding, Inspection, Verdict};
use crate::model::{Fault, Place, Plan, UnitSet};
use crate::wording::counted;
use history::History;

pub use arrange::{Arrangement, Edge, Repeat};
pub use carry::Carry;
pub use fill_tool::{FillPreview, FillSettings, FillState, Scope};
pub use filter::Filter;
pub use history::Revision;
pub use layout::{Layout, Spot};
pub use pointer::Pointer;
pub use selection::Selection;
pub use ship_tool::{Drawn, ShipState};
pub use snap::Guide;
pub use stretch::Stretch;
pub use tool::{Gesture, Tool};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Aids {
    /// Whether a block that is dragged lays itself anew.
    pub flowing: bool,
    pub snapping: bool,
    pub stop_at_contact: bool,
}

impl Default for Aids {
    fn default() -> Self {
        Self { flowing: true, snapping: true, stop_at_contact: false }
    }
}

/// Something for the planner to read.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Done(String),
    Refused(String),
}

pub struct Editor {
    committed: Inspection,
    draft: Option<Inspection>,
    /// Of the draft, while there is one.
    verdict: Arc<Verdict>,
    history: History,
    layout: Layout,
    filter: Filter,
    selection: Selection,
    tool: Tool,
    gesture: Gesture,
    pointer: Option<Pointer>,
    notice: Option<Notice>,
    /// The findings of the `blocked` rule, and the revision that they are of.
    blocked: Option<(Revision, Vec<Arc<Finding>>)>,
    fill: Option<FillState>,
    ship: ShipState,
    marked: Option<Place>,
    pub aids: Aids,
}

impl Editor {
    pub fn new(plan: Plan) -> Self {
        let (layout, filter) = (Layout::new(&plan.ship, 1, Vec::new()), Filter::new(&plan));
        let committed = Inspection::new(plan);
        Self {
            verdict: Arc::new(Verdict::new(&committed, None)),
            committed,
            draft: None,
            history: History::default(),
            layout,
            filter,
            selection: Selection::default(),
            tool: Tool::Select,
            gesture: Gesture::Idle,
            pointer: None,
            notice: None,
            blocked: None,
            fill: None,
            ship: ShipState::default(),
            marked: None,
            aids: Aids::default(),
        }
    }

    /// The plan as it would be saved.
    pub fn plan(&self) -> &Plan {
        self.committed.plan()
    }

    pub fn committed(&self) -> &Inspection {
        &self.committed
    }

    /// The plan as it is on screen: with whatever is in hand, where it is now.
    pub fn shown(&self) -> &Inspection {
        self.draft.as_ref().unwrap_or(&self.committed)
    }

    /// The plan without whatever is in hand. It stays the same throughout a drag.
    pub fn at_rest(&self) -> &Inspection {
        self.carry().map(|carry| &carry.rest).or(self.fill.as_ref().map(|fill| &fill.base)).unwrap_or(self.shown())
    }

    pub fn verdict(&self) -> &Arc<Verdict> {
        &self.verdict
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn revision(&self) -> Revision {
        self.history.revision()
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notice.take()
    }

    /// Makes one history step of `change`, unless it or its result is refused.
    pub fn edit<T>(&mut self, name: &str, change: impl FnOnce(&mut Plan) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut plan = self.plan().clone();
        let result = change(&mut plan)?;
        self.commit(name, plan, false)?;
        Ok(result)
    }

    /// As [`Self::edit`], with a refusal left as a notice.
    pub fn attempt<T>(&mut self, name: &str, change: impl FnOnce(&mut Plan) -> Result<T, Fault>) -> Option<T> {
        let result = self.edit(name, change);
        self.told(name, result)
    }

    /// As [`Self::attempt`], for a change that only its result can be refused for. Says whether it was made.
    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut Plan)) -> bool {
        let mut plan = self.plan().clone();
        change(&mut plan);
        let result = self.commit(name, plan, false);
        self.told(name, result).is_some()
    }

    fn told<T>(&mut self, name: &str, result: Result<T, Fault>) -> Option<T> {
        let why = |fault| format!("Cannot {}. {}.", name.to_lowercase(), crate::wording::sentence(fault));
        result.map_err(|fault| self.refuse(why(fault))).ok()
    }

    fn refuse(&mut self, why: impl Into<String>) {
        self.notice = Some(Notice::Refused(why.into()));
    }

    fn report(&mut self, what: impl Into<String>) {
        self.notice = Some(Notice::Done(what.into()));
    }

    /// With `joins_run`, a step right after another such becomes part of it.
    fn commit(&mut self, name: &str, mut plan: Plan, joins_run: bool) -> Result<(), Fault> {
        let waivers = plan.waivers.len();
        plan.drop_lapsed_waivers();
        plan.validate_since(self.plan())?;
        if plan != *self.plan() {
            if let lapsed @ 1.. = waivers - plan.waivers.len() {
                self.report(format!("{} lapsed.", counted(lapsed, "waiver")));
            }
            self.history.record(name, self.committed.plan(), &plan, joins_run);
            self.adopt(plan);
        }
        Ok(())
    }

    fn adopt(&mut self, plan: Plan) {
        if !plan.shares_cargo_with(self.plan()) {
            self.filter.follow(&plan);
        }
        // A draft is most often the very plan that is committed, and so needs no second check.
        self.committed = self.shown().follow(plan);
        self.layout = self.layout.anew(&self.plan().ship, |deck| layout::is_wholly_stowed(self.committed.deck(deck)));
        self.refresh_selection();
        self.refresh_fill();
        self.ship.follow(&self.committed.plan().ship);
        self.drop_gesture();
    }

    fn show(&mut self, draft: Option<Inspection>) {
        self.draft = draft;
        // A ghost only adds cargo, so what is blocked stays so, though it may block more.
        let still_holds = self.draft.is_none() || self.carry().is_some_and(Carry::is_ghost);
        let blocked = self.blocked.as_ref().filter(|(of, _)| *of == self.revision() && still_holds);
        let mut verdict = Verdict::new(self.shown(), blocked.map(|(_, findings)| &findings[..]));
        verdict.is_checking |= blocked.is_some() && self.draft.is_some();
        self.verdict = Arc::new(verdict);
    }

    pub fn has_draft(&self) -> bool {
        self.draft.is_some()
    }

    /// Shows the ship without some units, until the next gesture. The plan stays as it is.
    pub fn show_without(&mut self, hidden: &UnitSet) {
        let mut plan = self.plan().clone();
        plan.remove(hidden);
        self.draft = Some(self.committed.follow(plan));
    }

    /// Whether the `blocked` rule has to be run on [`Self::committed`].
    pub fn needs_blocked(&self) -> bool {
        self.verdict.is_checking && self.blocked.as_ref().is_none_or(|(of, _)| *of != self.revision())
    }

    /// An answer for any other revision than the present one is never shown.
    pub fn set_blocked(&mut self, of: Revision, findings: Vec<Arc<Finding>>) {
        self.blocked = Some((of, findings));
        let draft = self.draft.take();
        self.show(draft);
    }

    fn drop_gesture(&mut self) {
        (self.gesture, self.pointer) = (Gesture::Idle, None);
        self.fill.iter_mut().for_each(|fill| fill.preview = None);
        self.show(None);
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.history.undo_name()
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.history.redo_name()
    }

    pub fn undo(&mut self) {
        self.travel(History::undo, "Undone");
    }

    pub fn redo(&mut self) {
        self.travel(History::redo, "Redone");
    }

    fn travel(&mut self, step: fn(&mut History, &Plan) -> Option<history::Travelled>, verb: &str) {
        // In the middle of a drag, the drag is what the planner wants rid of.
        if self.gesture.is_dragging() {
            return self.drop_gesture();
        }
        if let Some(travelled) = step(&mut self.history, self.committed.plan()) {
            // Units that only follow their deck to another place in the list have not been touched.
            let deck_ids = |plan: &Plan| plan.ship.decks.iter().map(|deck| deck.id.clone()).collect::<Vec<_>>();
            let keeps_decks = deck_ids(self.plan()) == deck_ids(&travelled.plan);
            self.adopt(travelled.plan);
            if keeps_decks && !travelled.touched.is_subset(&self.selection.ids) {
                self.select(travelled.touched);
            }
            self.report(format!("{verb}: {}", travelled.name));
        }
    }
}
