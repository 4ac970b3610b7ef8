//! The fill tool: a live preview of what a click, a box or a polygon would stow.

use std::sync::Arc;

use super::{Editor, Gesture, Tool};
use crate::check::Inspection;
use crate::fill::{Access, FillOptions, NoRoom, fill_lot};
use crate::geometry::{Bounds, Point, Pose, Region, Ring, Solid, point};
use crate::model::{DeckIndex, LotIndex};
use crate::wording::{counted, sentence};

/// What a click fills. A drag fills a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    Hold,
    Deck,
    Polygon,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FillSettings {
    pub options: FillOptions,
    pub scope: Scope,
    /// Whether it leaves other cargo its way out, and takes only places that have one.
    pub keeps_lanes: bool,
}

impl Default for FillSettings {
    fn default() -> Self {
        Self { options: FillOptions::default(), scope: Scope::default(), keeps_lanes: true }
    }
}

pub struct FillState {
    /// The plan, with the lot added if it lacks it.
    pub base: Inspection,
    pub lot: LotIndex,
    pub preview: Option<Arc<FillPreview>>,
    access: Option<Arc<Access>>,
}

pub struct FillPreview {
    pub deck: DeckIndex,
    /// `None` for the whole deck.
    pub area: Option<Region>,
    /// `None` while the drive lanes are being worked out.
    pub poses: Option<Result<Vec<Pose>, NoRoom>>,
}

impl Editor {
    pub fn fill_state(&self) -> Option<&FillState> {
        self.fill.as_ref()
    }

    pub(super) fn refresh_fill(&mut self) {
        self.fill = None;
        if let Tool::Fill { lot, .. } = &self.tool {
            let (base, lot) = self.committed.with_lot(lot);
            self.fill = Some(FillState { base, lot, preview: None, access: None });
        }
    }

    /// The plan and the lot of a fill, or of a flowing block, that is waiting for [`Self::set_access`].
    pub fn needs_access(&self) -> Option<(&Inspection, LotIndex)> {
        let keeps_lanes = matches!(self.tool, Tool::Fill { settings: FillSettings { keeps_lanes: true, .. }, .. });
        let fill =
            self.fill.as_ref().filter(|fill| keeps_lanes && fill.access.is_none()).map(|fill| (&fill.base, fill.lot));
        let flow = || self.carry().and_then(|carry| Some((&carry.rest, carry.needs_access()?)));
        fill.or_else(flow).filter(|_| !self.plan().ship.ramps.is_empty())
    }

    pub fn set_access(&mut self, access: Arc<Access>) {
        if let Some(fill) = &mut self.fill {
            (fill.access, fill.preview) = (Some(access), None);
            self.preview_fill();
        } else if let Gesture::Carry(carry) = &mut self.gesture {
            carry.set_access(access);
            self.follow_pointer();
        }
    }

    /// The deck and the area that the gesture stands for.
    fn fill_target(&self, scope: Scope) -> Option<(DeckIndex, Option<Region>)> {
        let spot = self.layout.spot(self.pointer?.at);
        match &self.gesture {
            &Gesture::Box { from, to } => {
                let deck = self.layout.spot(from).deck;
                Some((deck, Some(Region::rectangle(Bounds::between(from, to).shifted(-self.layout.shift(deck))))))
            }
            Gesture::Polygon { deck, points } => {
                let next: Point = self.corner_at(*deck, self.pointer?);
                Some((*deck, Some(Ring::new([&points[..], &[next]].concat()).ok()?.region())))
            }
            _ if scope == Scope::Polygon => None,
            _ => {
                let (plating, hold) =
                    (&self.committed.deck(spot.deck).site().plating, self.plan().ship.hold_at(spot.at.x));
                let whole = plating.bounds().grown(1.0);
                let hold = hold
                    .filter(|_| scope == Scope::Hold)
                    .map(|hold| Bounds::between(point(hold.from, whole.min.y), point(hold.to, whole.max.y)));
                let is_on_deck = plating.contains(spot.at) || plating.nearest_edge(spot.at, 3.0).is_some();
                is_on_deck.then(|| (spot.deck, hold.map(Region::rectangle)))
            }
        }
    }

    pub(super) fn preview_fill(&mut self) {
        if let Tool::Fill { settings, .. } = self.tool {
            self.preview_target(self.fill_target(settings.scope));
        }
    }

    fn preview_target(&mut self, target: Option<(DeckIndex, Option<Region>)>) {
        let is_waiting = self.needs_access().is_some();
        let (Tool::Fill { settings, .. }, Some(fill)) = (&self.tool, &mut self.fill) else { return };
        if fill.preview.as_ref().map(|preview| (preview.deck, &preview.area))
            != target.as_ref().map(|(deck, area)| (*deck, area))
        {
            fill.preview = target.map(|(deck, area)| {
                let access = fill.access.as_deref().filter(|_| settings.keeps_lanes);
                let poses = (!is_waiting)
                    .then(|| fill_lot(fill.base.deck(deck), fill.lot, area.clone(), settings.options, access));
                Arc::new(FillPreview { deck, area, poses })
            });
        }
    }

    pub(super) fn fill_polygon(&mut self, deck: DeckIndex, ring: &Ring) {
        self.gesture = Gesture::Idle;
        self.preview_target(Some((deck, Some(ring.region()))));
        self.commit_fill();
    }

    /// Stows exactly what the preview shows.
    pub(super) fn commit_fill(&mut self) {
        let Some((fill, preview)) = self.fill.as_ref().and_then(|fill| Some((fill, fill.preview.clone()?))) else {
            return;
        };
        let (mut plan, lot) = (fill.base.plan().clone(), fill.lot);
        match &preview.poses {
            None => self.refuse("The drive lanes are still being worked out. Try again in a moment."),
            Some(Err(why)) => self.refuse(format!("Nothing was placed. {}.", sentence(why.describe(&plan)))),
            Some(Ok(poses)) => {
                plan.place(preview.deck, lot, poses.iter().copied());
                let total = crate::summary::lot_totals(&plan)[lot];
                let left = total.due.map(|_| format!("; {} left", total.left())).unwrap_or_default();
                if self.change("Fill", |committed| *committed = plan) {
                    self.reveal(&[lot]);
                    self.report(format!("Placed {}{left}.", counted(poses.len(), "unit")));
                }
            }
        }
    }
}
