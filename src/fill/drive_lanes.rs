//! The ground that has to stay open at each port, so that what moves there can be driven in and out.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;

use crate::check::Inspection;
use crate::check::way::{Raster, Sweep, Tolls, Way, Ways};
use crate::geometry::Bounds;
use crate::model::{DeckIndex, Legs, PerDeck, PortIndex, Unit};
use crate::progress::{Cancelled, Progress};

/// What a metre costs on ground that could otherwise hold cargo, in metres of driving.
const NEW_GROUND_TOLL: u8 = 6;
/// A lane takes the cells whose centres are this near to a way, which leaves the way its room to spare.
pub(super) const MARGIN: f64 = 0.55;

#[derive(Clone, Debug)]
pub(super) struct DriveLanes {
    kept: PerDeck<BTreeMap<PortIndex, Kept>>,
    reserved: Vec<Reserved>,
}

/// For cargo that is yet to be placed.
#[derive(Clone, Debug)]
struct Reserved {
    deck: DeckIndex,
    areas: Vec<Bounds>,
    ports: Vec<PortIndex>,
}

/// On one deck at one port.
#[derive(Clone, Debug)]
struct Kept {
    lanes: Raster<bool>,
    /// The straight runs out of units' places, which are only as wide as the units.
    runs: Vec<Bounds>,
}

impl DriveLanes {
    pub fn none(inspection: &Inspection) -> Self {
        Self { kept: inspection.plan().ship.per_deck(BTreeMap::new()), reserved: Vec::new() }
    }

    pub fn reserve(&mut self, deck: DeckIndex, areas: Vec<Bounds>, ports: Vec<PortIndex>) {
        self.reserved.push(Reserved { deck, areas, ports });
    }

    pub fn release(&mut self) {
        self.reserved.clear();
    }

    fn reserved_on(&self, deck: DeckIndex, matters: impl Fn(PortIndex) -> bool) -> impl Iterator<Item = Bounds> {
        let here =
            self.reserved.iter().filter(move |own| own.deck == deck && own.ports.iter().any(|&port| matters(port)));
        here.flat_map(|own| own.areas.iter().copied())
    }

    /// Those of the cargo in a plan, where `matters` says that something could block a deck's cargo at a port.
    pub fn of_cargo(
        inspection: &Inspection,
        ways: &Ways,
        matters: impl Fn(PortIndex, DeckIndex) -> bool,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut lanes = Self::none(inspection);
        lanes.keep_for_cargo(inspection, ways, matters, progress)?;
        Ok(lanes)
    }

    /// Adds those of [`Self::of_cargo`], along the lanes that it has where that can be done.
    pub fn keep_for_cargo(
        &mut self,
        inspection: &Inspection,
        ways: &Ways,
        matters: impl Fn(PortIndex, DeckIndex) -> bool,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let plan = inspection.plan();
        for port in plan.ports.keys() {
            progress.go_on()?;
            let moves_here =
                |unit: &&Unit| inspection.profiles()[unit.lot].legs.ports(plan.ports.len()).any(|own| own == port);
            let decks = inspection.decks().filter(|deck| matters(port, deck.deck));
            let moving = decks.map(|deck| (deck.deck, deck.units.iter().filter(moves_here).copied().collect_vec()));
            let moving = moving.filter(|(_, units)| !units.is_empty()).collect_vec();
            if !moving.is_empty() {
                let tolls = self.tolls(inspection);
                self.keep(inspection, port, &sparing_ways(inspection, ways, Some(port), &tolls, moving));
            }
        }
        Ok(())
    }

    /// Ground is free of toll where it is a lane already, or has cargo.
    pub fn tolls(&self, inspection: &Inspection) -> PerDeck<Tolls> {
        let of_deck = |deck: DeckIndex| {
            let view = inspection.deck(deck);
            let mut tolls = Raster::over(view.site().plating.bounds(), NEW_GROUND_TOLL);
            let places = (0..view.units.len()).map(|unit| view.index().bounds(unit).grown(0.3));
            for area in places
                .chain(self.kept[deck].values().flat_map(Kept::rectangles))
                .chain(self.reserved_on(deck, |_| true))
            {
                tolls.paint(area, 0);
            }
            tolls
        };
        self.kept.keys().map(of_deck).collect()
    }

    /// Keeps some ways open at a port.
    pub fn keep(&mut self, inspection: &Inspection, port: PortIndex, ways: &[Way]) {
        for sweep in Way::sweeps(inspection, ways) {
            self.keep_sweep(inspection, port, sweep);
        }
    }

    fn keep_sweep(
        &mut self,
        inspection: &Inspection,
        port: PortIndex,
        Sweep { deck, frame, area, is_straight_out, .. }: Sweep,
    ) {
        let extent = inspection.deck(deck).site().plating.bounds();
        let kept = self.kept[deck]
            .entry(port)
            .or_insert_with(|| Kept { lanes: Raster::over(extent, false), runs: Vec::new() });
        if is_straight_out && frame.forward.abs().min_element() == 0.0 {
            kept.runs.push(frame.bounds_on_deck(area));
        } else {
            kept.lanes.paint_near(frame, area, MARGIN, true);
        }
    }

    /// The ports at which a deck has lanes, each with them.
    pub fn on(&self, deck: DeckIndex) -> impl Iterator<Item = (PortIndex, Vec<Bounds>)> {
        self.kept[deck].iter().map(|(&port, kept)| (port, kept.rectangles()))
    }

    /// What cargo on these legs may not stand in.
    pub fn across(&self, deck: DeckIndex, legs: Legs) -> Vec<Bounds> {
        let kept = self.kept[deck].iter().filter(|(port, _)| legs.stay_through(**port));

        kept.flat_map(|(_, kept)| kept.rectangles())
            .chain(self.reserved_on(deck, |port| legs.stay_through(port)))
            .collect()
    }
}

impl Kept {
    fn rectangles(&self) -> Vec<Bounds> {
        [self.lanes.rectangles(|is_kept| is_kept), Bounds::merge_lanes(self.runs.clone())].concat()
    }
}

/// For those of the units that have a way at a port, one that takes as little ground with a toll as it can.
pub(super) fn sparing_ways(
    inspection: &Inspection,
    ways: &Ways,
    port: Option<PortIndex>,
    tolls: &PerDeck<Tolls>,
    moving: Vec<(DeckIndex, Vec<Unit>)>,
) -> Vec<Way> {
    let plain = ways.at(inspection, port);
    let paying = ways.at(inspection, port).paying(tolls);
    let of_deck = |(deck, units): (DeckIndex, Vec<Unit>)| {
        let found = units.iter().zip(plain.ways(deck, &units)).filter_map(|(unit, way)| Some((*unit, way?)));
        let (units, proven): (Vec<_>, Vec<_>) = found.unzip();
        paying
            .broad_ways(deck, &units)
            .into_iter()
            .zip(proven)
            .map(|(sparing, proven)| sparing.unwrap_or(proven))
            .collect::<Vec<_>>()
    };
    moving.into_par_iter().with_max_len(1).flat_map_iter(of_deck).collect()
}
