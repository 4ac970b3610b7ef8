//! The ground that has to stay open at each port, so that what is stowed there can get in and out.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::check::route::{Field, Mover, Network, Raster, Roads, Step, Traffic, ports_of};
use crate::check::{DeckView, Inspection};
use crate::geometry::{Bounds, Ground, Point, Region, point};
use crate::model::{DeckIndex, Legs, PerDeck, Placement, PortIndex};
use crate::progress::{Cancelled, Progress};

/// What each side of a path costs where it takes ground that could otherwise hold cargo.
const NEW_GROUND_TOLL: u32 = 8;

/// For each deck, rectangles with the port at which each must be open; with `None`, at every port.
#[derive(Clone, Debug)]
pub struct DriveLanes(PerDeck<Vec<(Option<PortIndex>, Bounds)>>);

impl DriveLanes {
    /// Those of all the cargo in a plan, at the ports where `matters` says that something could block it.
    pub fn of_cargo(
        inspection: &Inspection,
        roads: &Roads,
        matters: impl Fn(PortIndex) -> bool,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let plan = inspection.plan();
        let mut lanes = Self(plan.ship.per_deck(Vec::new()));
        // Cargo that needs the same of a route shares one.
        let kind = |placement: &Placement| {
            let (mover, site) = (Mover::of(inspection, placement.unit.lot), inspection.deck(placement.deck).site());
            (
                placement.deck,
                inspection.profiles()[placement.unit.lot].legs,
                mover.rough().radius().to_bits(),
                site.height_rank(mover.headroom),
            )
        };
        let by_lot = plan.units().into_group_map_by(|placement| (placement.deck, placement.unit.lot));
        let by_kind = by_lot.into_iter().sorted_by_key(|(key, _)| *key).into_group_map_by(|(_, units)| kind(&units[0]));
        for (_, groups) in by_kind.into_iter().sorted_by_key(|(key, _)| *key) {
            progress.go_on()?;
            lanes.keep_for(inspection, roads, &groups.into_iter().flat_map(|(_, units)| units).collect_vec(), &matters);
        }
        Ok(lanes)
    }

    /// What cargo on these legs may not stand in.
    pub fn across(&self, deck: DeckIndex, legs: Legs) -> Vec<Bounds> {
        let in_force = |port: Option<PortIndex>| port.map_or(legs.first < legs.last, |port| legs.stay_through(port));
        self.0[deck].iter().filter(|(port, _)| in_force(*port)).map(|&(_, lane)| lane).collect()
    }

    /// Keeps ways open for `units`, which are on one deck and the same legs.
    pub(super) fn keep_for(
        &mut self,
        inspection: &Inspection,
        roads: &Roads,
        units: &[Placement],
        matters: impl Fn(PortIndex) -> bool,
    ) {
        let Some(first) = units.first() else { return };
        let movers = units.iter().map(|placement| placement.unit.lot).dedup().map(|lot| Mover::of(inspection, lot));
        let mover = movers.reduce(Mover::covering).unwrap_or(Mover::of(inspection, first.unit.lot));
        let deck = inspection.deck(first.deck);
        for port in ports_of(inspection, first.unit.lot).filter(|&port| matters(port)) {
            let rough = roads.network_to(inspection, mover.rough(), Traffic::at(port), [first.deck]);
            let left = self.keep_in(inspection, &rough, deck, units);
            if !left.is_empty() {
                self.keep_in(inspection, &roads.network(inspection, mover, Traffic::at(port)), deck, &left);
            }
        }
    }

    /// Gives back the units that `network` has no way for.
    fn keep_in(
        &mut self,
        inspection: &Inspection,
        network: &Network,
        deck: DeckView,
        units: &[Placement],
    ) -> Vec<Placement> {
        let (port, radius) = (network.traffic.port, network.mover.radius());
        let (exits, left): (Vec<_>, Vec<_>) =
            units.iter().partition_map(|placement| match network.exit(deck, inspection.body(&placement.unit)) {
                Some(exit) => itertools::Either::Left((exit.piece, (placement, exit))),
                None => itertools::Either::Right(*placement),
            });
        for (piece, exits) in exits.into_iter().into_group_map().into_iter().sorted_by_key(|(piece, _)| *piece) {
            let (toll, spoken_for) = self.tolls(deck, port, radius);
            let landing = network.landing(piece);
            let (field, mut trodden) = (Field::new(network.ground(piece), landing, toll), FxHashSet::default());
            for (placement, exit) in exits {
                let (place, frame) =
                    (inspection.body(&placement.unit).footprint().bounds(), placement.unit.pose.frame());
                // Dearer than any path, or each lane of a block would keep a way of its own.
                let slide_toll = |p| if spoken_for.at(p) { 0 } else { 12 * NEW_GROUND_TOLL };
                let mut path = field.path_from_axis(frame.origin, exit, slide_toll).1.peekable();
                let Some(start) = path.peek() else { continue };
                // It drives until its nose or tail, and not its centre, is where the path starts.
                let ahead = frame.to_local(start.at).x;
                let drive = (ahead.abs() + 0.4
                    - inspection.profiles()[placement.unit.lot].footprint.bounds().size().x / 2.0)
                    .max(0.0);
                if drive > 0.0 {
                    self.0[deck.deck].push((port, place.join(place.shifted(frame.forward * drive.copysign(ahead)))));
                }
                // Its path joins one that is already kept, and shares the rest.
                self.keep_path(deck.deck, port, radius, path.take_while_inclusive(|step| trodden.insert(step.cell)));
            }
            self.keep_way_to(inspection, network, piece, port);
        }
        left
    }

    /// For cargo that might come: the way to a deck, and the room to drive off its landing.
    pub(super) fn keep_trunk(&mut self, inspection: &Inspection, network: &Network, piece: (DeckIndex, usize)) {
        self.keep_way_to(inspection, network, piece, None);
        self.0[piece.0].push((None, network.landing(piece).bounds().grown(0.3)));
    }

    /// For cargo that might come: a way from a deck's landing to just past each end of the stretch `within`.
    pub(super) fn keep_spine(
        &mut self,
        inspection: &Inspection,
        network: &Network,
        piece: (DeckIndex, usize),
        within: Bounds,
    ) {
        let landing = network.landing(piece);
        let (ground, radius) = (network.ground(piece), network.mover.radius());
        let span = ground.bounds().common(within.grown(2.0 * radius));
        for x in [span.min.x, span.max.x - 1.0].into_iter().filter(|x| (x - landing.bounds().centre().x).abs() > 20.0) {
            let end =
                Ground::new(Region::rectangle(Bounds { min: point(x, span.min.y), max: point(x + 1.0, span.max.y) }));
            let field = Field::new(ground, landing, self.tolls(inspection.deck(piece.0), None, radius).0);
            self.keep_path(piece.0, None, radius, field.path_from_landing(&end));
        }
    }

    /// From the quay to the landing by which `piece` is reached.
    fn keep_way_to(
        &mut self,
        inspection: &Inspection,
        network: &Network,
        piece: (DeckIndex, usize),
        port: Option<PortIndex>,
    ) {
        let radius = network.mover.radius();
        for ((_, after), (on, arrival)) in network.way_back(piece).tuple_windows() {
            let Some((_, left_by)) = &after.from else { continue };
            let deck = inspection.deck(on.0);
            let field = Field::new(network.ground(on), &arrival.landing, self.tolls(deck, port, radius).0);
            self.keep_path(on.0, port, radius, field.path_from_landing(left_by));
        }
    }

    fn keep_path(&mut self, deck: DeckIndex, port: Option<PortIndex>, radius: f64, path: impl Iterator<Item = Step>) {
        let discs = path.map(|step| Bounds::near(step.at, radius + step.slack));
        let in_line = |a: &Bounds, b: &Bounds| {
            (a.min.x, a.max.x) == (b.min.x, b.max.x) || (a.min.y, a.max.y) == (b.min.y, b.max.y)
        };
        let runs = discs.coalesce(|run, next| if in_line(&run, &next) { Ok(run.join(next)) } else { Err((run, next)) });
        let kept = &mut self.0[deck];
        for run in runs {
            if !kept.iter().any(|(own, lane)| *own == port && lane.encloses(run)) {
                kept.push((port, run));
            }
        }
    }

    /// The toll of a step, and the ground that costs none: lanes that are kept already, and places that are empty
    /// at this port because their cargo moves there.
    fn tolls(
        &self,
        deck: DeckView,
        port: Option<PortIndex>,
        radius: f64,
    ) -> (impl Fn(Point) -> u32 + use<>, Raster<bool>) {
        let mut spoken_for = Raster::<bool>::over(deck.site().plating.bounds());
        let moves_here =
            |&unit: &usize| deck.body(unit).profile.legs.ports(deck.plan.ports.len()).any(|own| Some(own) == port);
        let places = (0..deck.units.len()).filter(moves_here).map(|unit| deck.index().bounds(unit).grown(0.2));
        places.chain(self.0[deck.deck].iter().map(|&(_, lane)| lane)).for_each(|area| spoken_for.paint(area, |_| true));
        let (cheap, reach) = (spoken_for.clone(), radius - 0.25);
        let sides = [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y];
        (
            move |p| sides.iter().filter(|&&side| !cheap.at(p + side * reach)).count() as u32 * NEW_GROUND_TOLL,
            spoken_for,
        )
    }

    /// Lanes that were kept for cargo that might come are given up.
    pub(super) fn drop_provisional(&mut self) {
        self.0.iter_mut().for_each(|lanes| lanes.retain(|(port, _)| port.is_some()));
    }
}
