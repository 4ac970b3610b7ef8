//! How plain and how upright a plan is: what a planner judges it by, once it is legal.

use itertools::Itertools;

use super::{cluster, lot_totals};
use crate::check::{DeckView, Inspection, departures};
use crate::model::{LotIndex, PerLeg};
use crate::wording::{counted, thousands};

/// Units this near each other count as one block, so that a drive lane splits none.
pub const BLOCK_REACH: f64 = 4.5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// Booked units that have no place.
    pub unplaced: usize,
    /// Of like cargo.
    pub blocks: usize,
    pub crumbs: usize,
    /// Of cars with the same two ports.
    pub port_blocks: usize,
    /// The decks that hold cars, and how many ports work the cars of one, on average.
    pub car_decks: usize,
    pub ports_a_deck: f64,
    /// The name of the leg on which the cargo heels the ship most, and the moment in t·m, positive to port.
    pub heel: Option<(String, f64)>,
    /// The most that any departure needs, if that can be told.
    pub ballast: Option<f64>,
}

/// Whether so few cars of so large a lot are not worth sending a gang for.
pub fn is_crumb(cars: usize, of_lot: usize) -> bool {
    cars < 12 && of_lot >= 48
}

impl Score {
    pub fn of(inspection: &Inspection) -> Self {
        let (plan, totals) = (inspection.plan(), lot_totals(inspection.plan()));
        let mut score = Self { unplaced: totals.iter().map(|total| total.left()).sum(), ..Self::default() };
        let mut ports = 0;
        for deck in inspection.decks() {
            let blocks = blocks_by(deck, |lot| Some(deck.like.group_of(lot)));
            score.blocks += blocks.len();
            let is_a_crumb =
                |&&(lot, units): &&(LotIndex, usize)| plan.lots[lot].is_car() && is_crumb(units, totals[lot].placed);
            score.crumbs += blocks.iter().filter(is_a_crumb).count();

            let port_blocks = blocks_by(deck, |lot| plan.lots[lot].is_car().then_some(deck.profiles[lot].legs));
            score.port_blocks += port_blocks.len();
            score.car_decks += usize::from(!port_blocks.is_empty());
            ports += port_blocks
                .iter()
                .flat_map(|&(lot, _)| deck.profiles[lot].legs.ports(plan.ports.len()))
                .unique()
                .count();
        }
        score.ports_a_deck = ports as f64 / score.car_decks.max(1) as f64;
        let heels = Self::heel_by_leg(inspection).into_iter_enumerated().filter(|&(_, moment)| moment != 0.0);
        score.heel =
            heels.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map(|(leg, moment)| (plan.leg_name(leg), moment));
        score.ballast = departures(inspection).iter().filter_map(|own| Some(own.estimate?.ballast)).reduce(f64::max);
        score
    }

    /// The cargo's heeling moment in t·m, positive to port.
    pub fn heel_by_leg(inspection: &Inspection) -> PerLeg<f64> {
        inspection.plan().all_legs().iter().map(|leg| inspection.aboard(leg).moment.y).collect()
    }

    /// In t·m, to either side.
    pub fn worst_heel(&self) -> f64 {
        self.heel.as_ref().map_or(0.0, |(_, moment)| moment.abs())
    }

    /// "52 blocks, 1 crumb, 3.1 ports a deck".
    pub fn plainness_text(&self) -> String {
        let ports =
            if self.ports_a_deck > 0.0 { format!(", {:.1} ports a deck", self.ports_a_deck) } else { String::new() };
        format!("{}, {}{ports}", counted(self.blocks, "block"), counted(self.crumbs, "crumb"))
    }

    /// "420 t·m to port (Leaving CNSHA)".
    pub fn heel_text(&self) -> String {
        match self.heel.as_ref().filter(|(_, moment)| moment.abs() >= 0.5) {
            None => "none on any leg".into(),
            Some((leg, moment)) => {
                let side = if *moment > 0.0 { "port" } else { "starboard" };
                format!("{} t·m to {side} ({leg})", thousands(moment.abs().round() as usize))
            }
        }
    }
}

/// The blocks of units whose lots have the same key, each as one of its lots and its number of units.
fn blocks_by<K: PartialEq>(deck: DeckView, key: impl Fn(LotIndex) -> Option<K>) -> Vec<(LotIndex, usize)> {
    let keys = deck.units.iter().map(|unit| key(unit.lot)).collect_vec();
    let mut taken = keys.iter().map(Option::is_none).collect_vec();
    let block_at = |seed: usize| {
        let units = cluster(deck.index(), seed, BLOCK_REACH, &mut taken, |other| keys[other] == keys[seed]);
        (!units.is_empty()).then(|| (deck.units[seed].lot, units.len()))
    };
    (0..keys.len()).filter_map(block_at).collect()
}
