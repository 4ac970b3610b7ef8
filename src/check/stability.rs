//! An estimate of how the ship floats on leaving each port. Her loading computer has the last word.

use glam::DVec3;
use itertools::Itertools;

use super::{Inspection, Tally};
use crate::model::{Leg, Plan, PortIndex, Stability};

/// In tonnes: ballast is tried in steps of so much.
const BALLAST_STEP: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    pub port: PortIndex,
    pub cargo: Tally,
    /// `None` if the ship has no tables, or some cargo has no weight or no centre.
    pub estimate: Option<Estimate>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Whether she has her least GM, at a displacement within the table.
    pub is_sound: bool,
    /// The least that makes her sound, or failing that, the amount that comes nearest.
    pub ballast: f64,
    pub displacement: f64,
    /// The tonnes by which the displacement is over the table, or if negative, under it.
    pub beyond_table: f64,
    pub draught: f64,
    pub kg: f64,
    pub gm: f64,
    pub least_gm: f64,
    /// In degrees to port. `None` with no GM to hold her.
    pub list: Option<f64>,
    /// In metres by the head. `None` if the table has no LCB or MCT.
    pub trim: Option<f64>,
}

impl Estimate {
    pub const CAVEAT: &str = "An early warning from ashore: the ship's loading computer has the last word.";
}

/// One for each port, in calling order.
pub fn departures(inspection: &Inspection) -> Vec<Departure> {
    let departure = |port: PortIndex| {
        let cargo = inspection.aboard(Leg::leaving(port));
        let afloat = Afloat::leaving(inspection.plan(), port).filter(|_| cargo.unweighed + cargo.unlevelled == 0);
        Departure { port, cargo, estimate: afloat.map(|afloat| afloat.estimate(cargo.tonnes, cargo.moment)) }
    };
    inspection.plan().ports.keys().map(departure).collect()
}

/// The ship with her stores, before cargo and ballast.
pub struct Afloat<'a> {
    tables: &'a Stability,
    weight: f64,
    moment: DVec3,
    free_surface: f64,
}

impl<'a> Afloat<'a> {
    pub fn leaving(plan: &'a Plan, port: PortIndex) -> Option<Self> {
        let (tables, stores) = (plan.ship.stability.as_ref()?, plan.stores_at(port).unwrap_or_default());
        Some(Self {
            tables,
            weight: tables.lightship.weight + stores.weight,
            moment: tables.lightship.moment() + stores.moment(),
            free_surface: plan.free_surface_at(port).unwrap_or_default(),
        })
    }

    /// Each amount of ballast from none up, with its moment about the keel. The lowest tanks are filled first.
    fn fillings(&self) -> impl Iterator<Item = (f64, f64)> {
        let capacity = self.tables.ballast_capacity().min(*self.tables.range().end());
        let mut tanks = self.tables.tanks.iter().sorted_by(|a, b| a.z.total_cmp(&b.z)).peekable();
        let (mut in_full_tanks, mut their_moment) = (0.0, 0.0);
        (0..=(capacity / BALLAST_STEP).ceil() as u32).map(move |step| {
            let ballast = (f64::from(step) * BALLAST_STEP).min(capacity);
            while let Some(tank) = tanks.next_if(|tank| in_full_tanks + tank.capacity < ballast) {
                in_full_tanks += tank.capacity;
                their_moment += tank.capacity * tank.z;
            }
            (ballast, their_moment + tanks.peek().map_or(0.0, |tank| (ballast - in_full_tanks) * tank.z))
        })
    }

    /// For so many tonnes of cargo: each amount of ballast that brings her within her table, with the greatest moment
    /// about the keel that the cargo may then have.
    pub fn allowances(&self, cargo: f64) -> impl Iterator<Item = (f64, f64)> {
        self.fillings().filter_map(move |(ballast, moment)| {
            let displacement = self.weight + cargo + ballast;
            let row = self.tables.range().contains(&displacement).then(|| self.tables.at(displacement))?;
            Some((ballast, displacement * (row.km - row.least_gm) - self.free_surface - self.moment.z - moment))
        })
    }

    pub fn estimate(&self, cargo: f64, cargo_moment: DVec3) -> Estimate {
        let (weight, moment, range) = (self.weight + cargo, self.moment + cargo_moment, self.tables.range());
        let enough = self.allowances(cargo).find(|&(_, allowed)| cargo_moment.z <= allowed + 1e-6);
        let lack_of_gm = |&(ballast, allowed): &(f64, f64)| (cargo_moment.z - allowed) / (weight + ballast);
        let nearest = enough.or_else(|| self.allowances(cargo).min_by(|a, b| lack_of_gm(a).total_cmp(&lack_of_gm(b))));
        let wanted = nearest.map_or(range.start() - weight, |(ballast, _)| ballast);
        let (ballast, ballast_moment) =
            self.fillings().find_or_last(|&(ballast, _)| ballast >= wanted).unwrap_or_default();

        let displacement = weight + ballast;
        let row = self.tables.at(displacement);
        let kg = (moment.z + ballast_moment) / displacement;
        let gm = row.km - kg - self.free_surface / displacement;
        Estimate {
            is_sound: enough.is_some(),
            ballast,
            displacement,
            beyond_table: displacement - displacement.clamp(*range.start(), *range.end()),
            draught: row.draught,
            kg,
            gm,
            least_gm: row.least_gm,
            list: (gm > 0.0).then(|| (moment.y / displacement / gm).atan().to_degrees()),
            // The ballast is at the centre of buoyancy, where it trims her neither way.
            trim: row.lcb.zip(row.mct).map(|(lcb, mct)| (moment.x - weight * lcb) / (100.0 * mct)),
        }
    }
}
