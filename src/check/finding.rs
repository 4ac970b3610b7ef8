use std::cmp::Ordering;

use super::way::Blockage;
use super::{Gap, Rule};
use crate::geometry::{Bounds, Placed, Point, Region, Solid};
use crate::model::{DeckIndex, Legs, LotIndex, Plan, PortIndex, Subject, UnitId, Waiver};

/// One breach of one rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    /// `None` for a finding about a whole lot, or a departure.
    pub deck: Option<DeckIndex>,
    /// In ascending order.
    pub units: Vec<UnitId>,
    /// The id of an obstacle, zone, panel or ramp, or the wish of a direction.
    pub with: Option<String>,
    pub lot: Option<LotIndex>,
    pub port: Option<PortIndex>,
    pub figures: Figures,
    /// The offending ground itself. Empty where a unit as a whole offends.
    pub region: Region,
    /// The planner's reason for accepting it.
    pub waived: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figures {
    Ground {
        area: f64,
        depth: f64,
        contained: bool,
    },
    Gap(Gap),
    Limit {
        actual: f64,
        limit: f64,
    },
    Blocked(Blockage),
    /// By its place in the plan's list.
    Direction(usize),
    /// The best GM that ballast gives, the least that is allowed, and how far off that is in words.
    Stability {
        actual: f64,
        limit: f64,
        remedy: String,
    },
}

impl Finding {
    pub(super) fn new(rule: Rule, figures: Figures) -> Self {
        let (deck, units, with, lot, port, region, waived) = Default::default();
        Self { rule, deck, units, with, lot, port, figures, region, waived }
    }

    pub(super) fn of_ground(rule: Rule, region: Region, depth: f64, contained: bool) -> Self {
        let figures = Figures::Ground { area: region.area(), depth, contained };
        Self { region, ..Self::new(rule, figures) }
    }

    /// Of a footprint that is in `solid`.
    pub(super) fn of_intrusion(rule: Rule, footprint: &Placed, solid: &impl Solid) -> Self {
        let region = solid.clip(&footprint.region());
        let depth = footprint.depth_in(solid, &region);
        Self::of_ground(rule, region, depth, false)
    }

    /// Names the obstacle, zone or panel.
    pub(super) fn against(self, id: &str) -> Self {
        Self { with: Some(id.into()), ..self }
    }

    /// By deck, then unit, then rule.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        let deck = |finding: &Self| finding.deck.unwrap_or(DeckIndex(usize::MAX));
        (deck(self), &self.units, self.rule, &self.with, self.port).cmp(&(
            deck(other),
            &other.units,
            other.rule,
            &other.with,
            other.port,
        ))
    }

    /// The units to shift, for a `blocked` finding.
    pub fn blockers(&self) -> &[UnitId] {
        if let Figures::Blocked(blockage) = &self.figures { &blockage.blockers } else { &[] }
    }

    /// How bad it is. A waiver lapses when this grows.
    pub fn excess(&self) -> f64 {
        match &self.figures {
            Figures::Ground { area, .. } => *area,
            Figures::Gap(gap) => gap.shortfall().max(0.0),
            Figures::Limit { actual, limit } => actual - limit,
            Figures::Blocked(blockage) => blockage.blockers.len() as f64,
            Figures::Direction(_) => 0.0,
            Figures::Stability { actual, limit, .. } => (limit - actual).max(0.0),
        }
    }

    pub fn subject(&self, plan: &Plan) -> Subject {
        Subject {
            rule: self.rule.key(),
            deck: self.deck.map(|deck| plan.ship.decks[deck].id.clone()),
            units: self.units.clone(),
            with: self.with.clone(),
            lot: self.lot.map(|lot| plan.lots[lot].id.clone()),
            port: self.port.map(|port| plan.ports[port].id.clone()),
        }
    }

    pub fn waiver(&self, plan: &Plan, reason: String) -> Waiver {
        let poses = self.units.iter().filter_map(|&id| plan.unit(id)).map(|placement| placement.unit.pose).collect();
        let blockage = if let Figures::Blocked(blockage) = &self.figures { Some(blockage) } else { None };
        let blockers = blockage.map(|blockage| blockage.blockers.clone());
        let no_way = blockage.is_some_and(|blockage| blockage.stop.is_the_ship());
        Waiver { subject: self.subject(plan), poses, excess: self.excess(), blockers, no_way, reason }
    }

    /// The lots of its units, in their order; one for a finding about a lot.
    pub fn lots<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = LotIndex> + 'a {
        let of_units = self.deck.filter(|_| self.lot.is_none()).into_iter();
        let of_units = of_units.flat_map(move |deck| self.units.iter().filter_map(move |&id| plan.unit_on(deck, id)));
        self.lot.into_iter().chain(of_units.map(|unit| unit.lot))
    }

    /// The legs on which it stands.
    pub fn legs(&self, plan: &Plan) -> Legs {
        let of_lots = self.lots(plan).map(|lot| plan.legs(&plan.lots[lot]));
        of_lots.fold(plan.all_legs(), |a, b| Legs { first: a.first.max(b.first), last: a.last.min(b.last) })
    }

    /// The middle of the offending ground, or else of its units.
    pub fn position(&self, plan: &Plan) -> Option<Point> {
        let deck = self.deck?;
        let centres =
            || Bounds::of(self.units.iter().filter_map(|&id| plan.unit_on(deck, id)).map(|unit| unit.pose.at));
        Some(self.region.centroid().unwrap_or_else(|| centres().centre()))
    }
}
