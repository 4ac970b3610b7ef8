//! A plan's lots as a few classes of vehicle. A way for a larger vehicle serves the smaller ones, so a thousand sizes
//! cost no more searches than a dozen.

use std::collections::HashMap;

use super::gate::Load;
use super::vehicle::Vehicle;
use crate::check::Inspection;
use crate::model::{LotIndex, PerDeck, PerLot};

/// Lots that are barred from the same ground and the same ramps, and differ in size by less than a way must spare.
pub(super) struct Class {
    /// Any one of them.
    pub lot: LotIndex,
    /// By its place in the fleet's list: the vehicle that covers them all.
    pub close: usize,
    /// One that covers other classes too, such as all cars. It is tried first.
    pub broad: usize,
    pub ranks: PerDeck<u64>,
    pub takes_ramp: Vec<bool>,
    pub ramps_to_quay: PerDeck<Option<usize>>,
}

pub(super) struct Fleet {
    pub own: PerLot<Vehicle>,
    pub class_of: PerLot<usize>,
    pub classes: Vec<Class>,
    pub covers: Vec<Vehicle>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Size {
    /// Its shape or its tracks let nothing stand in for it.
    Own(LotIndex),
    Car,
    /// Length, width and turning radius, in broad steps or in close ones.
    Broad([i32; 3]),
    Close([i32; 3]),
}

impl Fleet {
    pub fn new(inspection: &Inspection) -> Self {
        let plan = inspection.plan();
        let own =
            plan.lots.iter().zip(inspection.profiles()).map(|(lot, profile)| Vehicle::of(lot, &profile.footprint));
        let mut fleet = Self { own: own.collect(), class_of: PerLot::new(), classes: Vec::new(), covers: Vec::new() };
        let (mut covers, mut classes) = (HashMap::new(), HashMap::new());
        for (lot, profile) in inspection.profiles().iter_enumerated() {
            let vehicle = &fleet.own[lot];
            let steps = |[length, width, radius]: [f64; 3]| {
                [vehicle.length() / length, vehicle.width() / width, vehicle.radius / radius].map(|steps| steps as i32)
            };
            let sizes = match vehicle.is_plain() {
                false => [Size::Own(lot); 2],
                true if plan.lots[lot].is_car() && vehicle.radius < 4.2 => {
                    [Size::Close(steps([0.2, 0.1, 0.1])), Size::Car]
                }
                true => [Size::Close(steps([0.2, 0.1, 0.1])), Size::Broad(steps([2.5, 0.4, 1.0]))],
            };
            let [close, broad] = sizes.map(|size| {
                let cover = *covers.entry(size).or_insert_with(|| {
                    fleet.covers.push(vehicle.clone());
                    fleet.covers.len() - 1
                });
                fleet.covers[cover] = fleet.covers[cover].clone().covering(vehicle);
                cover
            });
            let ranks: PerDeck<_> = inspection.decks().map(|deck| deck.rank(profile)).collect();
            let load = Load { width: vehicle.width(), headroom: profile.headroom, weight: plan.lots[lot].weight };
            let takes_ramp: Vec<_> = plan.ship.ramps.iter().map(|ramp| load.refused_by(ramp).is_none()).collect();
            let class = classes.entry((close, broad, ranks.clone(), takes_ramp.clone())).or_insert_with(|| {
                let ramps_to_quay = inspection.doors().ramps_to_quay(|ramp| takes_ramp[ramp]);
                fleet.classes.push(Class { lot, close, broad, ranks, takes_ramp, ramps_to_quay });
                fleet.classes.len() - 1
            });
            fleet.class_of.push(*class);
        }
        for class in fleet.classes.iter_mut().filter(|class| fleet.covers[class.broad] == fleet.covers[class.close]) {
            class.broad = class.close;
        }
        fleet
    }
}
