//! A plan with its indexes and its findings deck by deck, kept up with edits at the cost of what changed.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::rules::Suspects;
use super::way::Doors;
use super::{Body, Closure, Finding, Profile, Rule, Site, Tally, pairs};
use crate::geometry::{Bounds, Frame, Grid, Point, Region, Solid, direction};
use crate::model::{
    Deck, DeckIndex, Leg, Legs, LikeCargo, Lot, LotIndex, PerDeck, PerLot, Placement, Plan, Unit, UnitId, UnitSet,
    changed_units,
};

/// A plan, with what the rules have worked out about it. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Inspection {
    plan: Plan,
    profiles: Arc<PerLot<Profile>>,
    like: Arc<LikeCargo>,
    doors: Arc<Doors>,
    decks: PerDeck<Arc<DeckState>>,
}

#[derive(Debug)]
struct DeckState {
    site: Arc<Site>,
    /// One for each of the plan's directions.
    closures: Arc<[Closure]>,
    /// Of the units that are aboard on the same legs.
    tallies: OnceLock<BTreeMap<Legs, Tally>>,
    frames: Vec<Frame>,
    /// Of the footprints, with [`DeckView::envelope_margin`] for its margin.
    index: Grid,
    findings: Vec<Arc<Finding>>,
    pairs_left_off: bool,
}

impl Inspection {
    pub fn new(plan: Plan) -> Self {
        Self::after(None, plan)
    }

    /// The inspection of `plan`, which may differ from this one's in any way. What is unchanged is not checked again.
    pub fn follow(&self, plan: Plan) -> Self {
        Self::after(Some(self), plan)
    }

    fn after(before: Option<&Self>, plan: Plan) -> Self {
        let same_ship = before.filter(|before| Arc::ptr_eq(&before.plan.ship, &plan.ship));
        let same_cargo = before.filter(|before| before.plan.shares_cargo_with(&plan));
        let same_rules = same_ship.and(same_cargo);
        let profiles = match same_cargo {
            Some(before) => before.profiles.clone(),
            None => Arc::new(plan.lots.iter().map(|lot| Profile::new(&plan, lot)).collect()),
        };
        let like = same_cargo.map_or_else(|| Arc::new(LikeCargo::new(&plan)), |before| before.like.clone());

        let doors = same_ship.map_or_else(|| Arc::new(Doors::new(&plan.ship)), |before| before.doors.clone());
        let unchanged =
            |deck: DeckIndex| same_rules.filter(|before| Arc::ptr_eq(&before.plan.stow[deck], &plan.stow[deck]));
        let inspect = |deck: DeckIndex| {
            if let Some(before) = unchanged(deck) {
                return before.decks[deck].clone();
            }
            let new_site = || Arc::new(Site::new(&plan.ship, &plan.ship.decks[deck]));
            let site = same_ship.map_or_else(new_site, |before| before.decks[deck].site.clone());
            let new_closures = || Closure::of_deck(&plan, &plan.ship.decks[deck]).into();
            let closures = same_rules.map_or_else(new_closures, |before| before.decks[deck].closures.clone());
            let mut state = DeckState::unchecked(site, closures, &plan.stow[deck], &profiles);
            let view = DeckView {
                plan: &plan,
                deck,
                profiles: &profiles,
                like: &like,
                units: &plan.stow[deck],
                state: &state,
            };
            let kept = same_rules.and_then(|before| view.recheck(before.deck(deck)));
            (state.findings, state.pairs_left_off) = kept.map_or_else(|| view.check(), |findings| (findings, false));
            Arc::new(state)
        };
        // A drag changes one deck or two, which is less work than waking other threads.
        let all: Vec<_> = plan.stow.keys().collect();
        let decks: Vec<_> = match all.iter().filter(|&&deck| unchanged(deck).is_none()).count() {
            0..=2 => all.into_iter().map(inspect).collect(),
            _ => all.into_par_iter().with_max_len(1).map(inspect).collect(),
        };
        Self { plan, profiles, like, doors, decks: decks.into() }
    }

    /// With a lot added, unless the plan has one of its id, and that lot's index.
    pub fn with_lot(&self, lot: &Lot) -> (Self, LotIndex) {
        let mut plan = self.plan.clone();
        let index = plan.find_or_add_lot(lot);
        (self.follow(plan), index)
    }

    pub fn with(&self, units: &[Placement]) -> Self {
        let mut plan = self.plan.clone();
        plan.insert(units.iter().copied());
        self.follow(plan)
    }

    pub fn without(&self, units: &[Placement]) -> Self {
        let mut plan = self.plan.clone();
        plan.remove(&units.iter().map(|own| own.unit.id).collect());
        self.follow(plan)
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn doors(&self) -> &Doors {
        &self.doors
    }

    pub fn like_cargo(&self) -> &LikeCargo {
        &self.like
    }

    pub fn profiles(&self) -> &PerLot<Profile> {
        &self.profiles
    }

    pub fn body(&self, unit: &Unit) -> Body<'_> {
        self.profiles[unit.lot].at(unit.pose)
    }

    pub fn deck(&self, deck: DeckIndex) -> DeckView<'_> {
        let (units, state) = (&self.plan.stow[deck], &self.decks[deck]);
        DeckView { plan: &self.plan, deck, profiles: &self.profiles, like: &self.like, units, state }
    }

    pub fn decks(&self) -> impl Iterator<Item = DeckView<'_>> {
        self.decks.keys().map(|deck| self.deck(deck))
    }

    /// Of the cargo that is aboard on a leg.
    pub fn aboard(&self, leg: Leg) -> Tally {
        self.decks().map(|deck| deck.aboard(leg)).sum()
    }

    /// The box round some units' footprints.
    pub fn bounds_of<'a>(&self, units: impl IntoIterator<Item = &'a Placement>) -> Bounds {
        Bounds::around(units.into_iter().map(|placement| self.body(&placement.unit).footprint().bounds()))
    }
}

impl DeckState {
    fn unchecked(site: Arc<Site>, closures: Arc<[Closure]>, units: &[Unit], profiles: &PerLot<Profile>) -> Self {
        // Units that follow each other mostly have one heading, whose sine need not be taken again.
        let (mut widest_gap, mut last) = (0.0_f64, (0.0, Point::X));
        let (mut frames, mut boxes) = (Vec::with_capacity(units.len()), Vec::with_capacity(units.len()));
        for run in units.chunk_by(|a, b| a.lot == b.lot && a.pose.heading == b.pose.heading) {
            let (profile, heading) = (&profiles[run[0].lot], run[0].pose.heading);
            if heading != last.0 {
                last = (heading, direction(heading));
            }
            widest_gap = widest_gap.max(profile.clearances.cargo.widest());
            let at_origin = profile.footprint.at(Frame { origin: Point::ZERO, forward: last.1 }).bounds();
            frames.extend(run.iter().map(|unit| Frame { origin: unit.pose.at, forward: last.1 }));
            boxes.extend(run.iter().map(|unit| at_origin.shifted(unit.pose.at)));
        }
        let index = Grid::with_margin(boxes, widest_gap * std::f64::consts::SQRT_2);
        Self { site, closures, tallies: OnceLock::new(), frames, index, findings: Vec::new(), pairs_left_off: false }
    }
}

/// One deck of an inspection. Units are named by their index in `units`.
#[derive(Clone, Copy)]
pub struct DeckView<'a> {
    pub plan: &'a Plan,
    pub deck: DeckIndex,
    pub profiles: &'a PerLot<Profile>,
    pub like: &'a LikeCargo,
    pub units: &'a [Unit],
    state: &'a DeckState,
}

impl<'a> DeckView<'a> {
    /// The deck as the ship describes it.
    pub fn own(self) -> &'a Deck {
        &self.plan.ship.decks[self.deck]
    }

    /// Lots of the same rank may drive over the same ground of this deck.
    pub fn rank(self, lot: &Profile) -> u64 {
        Rule::all().fold(0, |rank, rule| rank.rotate_left(21) ^ rule.judge().rank(self.site(), lot) as u64)
    }

    /// How far a lot is over the best that `area` has to offer of a rule's limit.
    pub fn least_excess(self, rule: Rule, lot: &Profile, area: &Region) -> Option<f64> {
        rule.judge().least_excess(self.site(), lot, area)
    }

    /// Whether only the planner's own hand may move a unit: it is locked, or has sailed.
    pub fn is_fixed(self, unit: &Unit) -> bool {
        unit.locked || self.plan.has_sailed(self.profiles[unit.lot].legs)
    }

    pub fn site(self) -> &'a Site {
        &self.state.site
    }

    /// What each of the plan's directions closes of it.
    pub fn closures(self) -> &'a [Closure] {
        &self.state.closures
    }

    /// Of its cargo that is aboard on a leg.
    pub fn aboard(self, leg: Leg) -> Tally {
        let by_legs = self.state.tallies.get_or_init(|| {
            let mut by_legs = BTreeMap::<Legs, Tally>::new();
            for run in self.units.chunk_by(|a, b| a.lot == b.lot) {
                *by_legs.entry(self.profiles[run[0].lot].legs).or_default() +=
                    run.iter().map(|unit| Tally::of_unit(self, unit)).sum();
            }
            by_legs
        });
        by_legs.iter().filter(|(legs, _)| legs.includes(leg)).map(|(_, tally)| *tally).sum()
    }

    pub fn index(self) -> &'a Grid {
        &self.state.index
    }

    pub fn body(self, unit: usize) -> Body<'a> {
        Body { profile: &self.profiles[self.units[unit].lot], frame: self.state.frames[unit] }
    }

    pub(super) fn findings(self) -> &'a [Arc<Finding>] {
        &self.state.findings
    }

    pub(super) fn pairs_left_off(self) -> bool {
        self.state.pairs_left_off
    }

    /// How far a unit's envelope can reach beyond the box round its footprint, at any heading.
    pub fn envelope_margin(self) -> f64 {
        self.index().margin()
    }

    /// The units that cover a point, topmost first.
    pub fn units_at(self, p: Point) -> impl Iterator<Item = &'a Unit> {
        let near = self.index().all(Bounds::near(p, 0.0)).into_iter().rev();
        near.filter(move |&unit| self.body(unit).footprint().contains(p)).map(move |unit| &self.units[unit])
    }

    /// Offers `found` the units that sail with `body` and whose envelopes may meet `area`, until it answers true.
    pub fn any_neighbour(self, body: Body, area: Bounds, mut found: impl FnMut(&'a Unit, Body<'a>) -> bool) -> bool {
        self.index().any(area.grown(self.envelope_margin()), |unit| {
            body.sails_with(self.body(unit)) && found(&self.units[unit], self.body(unit))
        })
    }

    /// Whether `body` could stand here with no finding, were the `absent` units gone.
    pub fn admits(self, body: Body, absent: impl Fn(UnitId) -> bool) -> bool {
        self.structure_admits(body) && !self.cargo_refuses(body, absent)
    }

    pub fn structure_admits(self, body: Body) -> bool {
        let mut found = Vec::new();
        Rule::all().all(|rule| {
            rule.judge().judge_unit(self, body, &mut found);
            found.is_empty()
        })
    }

    pub fn cargo_refuses(self, body: Body, absent: impl Fn(UnitId) -> bool) -> bool {
        let reach = body.cargo_envelope().bounds();
        self.any_neighbour(body, reach, |unit, other| !absent(unit.id) && pairs::conflict(body, other))
    }

    fn check(self) -> (Vec<Arc<Finding>>, bool) {
        let suspects = self.index().suspects(|a, b| pairs::conflict(self.body(a), self.body(b)));
        let pairs = pairs::find(self, suspects.into_iter(), 0.0);
        (self.measure(Vec::new(), 0..self.units.len(), &pairs.listed), pairs.some_left_off)
    }

    /// Keeps the findings that name no changed unit. `None` with a heap, whose list depends on all of it.
    fn recheck(self, before: Self) -> Option<Vec<Arc<Finding>>> {
        if before.pairs_left_off() {
            return None;
        }
        let changed: UnitSet = changed_units(before.units, self.units).map(|pair| pair.into_left().id).collect();
        let fresh: Vec<_> = (0..self.units.len()).filter(|&unit| changed.contains(&self.units[unit].id)).collect();
        let pairs = pairs::find(self, fresh.iter().copied(), self.envelope_margin());
        let kept = before.findings().iter().filter(|finding| {
            !finding.rule.judge().is_of_whole_deck() && !finding.units.iter().any(|id| changed.contains(id))
        });
        (!pairs.some_left_off).then(|| self.measure(kept.cloned().collect(), fresh.into_iter(), &pairs.listed))
    }

    /// Adds to `findings` those of `units` against the deck, and those of `pairs`.
    fn measure(
        self,
        mut findings: Vec<Arc<Finding>>,
        units: impl Iterator<Item = usize>,
        pairs: &[(usize, usize)],
    ) -> Vec<Arc<Finding>> {
        let all: Vec<_> = units.collect();
        let is_at_structure = |&unit: &usize| {
            let body = self.body(unit);
            let reach = self.index().bounds(unit).grown(body.profile.structure_reach);
            !self.site().plain.is_plain(reach) && self.site().is_touched_by(&body.structure_envelope())
        };
        let suspects = Suspects { at_structure: all.iter().copied().filter(is_at_structure).collect(), all };
        let mut found = Vec::new();
        for rule in Rule::all() {
            rule.judge().judge_units(self, &suspects, &mut found);
            rule.judge().judge_deck(self, &mut found);
        }
        found.extend(pairs::measure(self, pairs));
        findings.extend(found.into_iter().map(|finding| Arc::new(Finding { deck: Some(self.deck), ..finding })));
        findings.sort_by(|a, b| a.order(b));
        findings
    }
}
