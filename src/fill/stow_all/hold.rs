//! A deck as the search for an allotment sees it: a row of square metres from each end, less the aisles that a block
//! has to leave open.

use itertools::Itertools;

use super::aisles::{Aisles, ENDS, rectangles};
use super::consignment::{Consignment, PortSet, port_set};
use super::stower::Stower;
use crate::check::way::Raster;
use crate::fill::End;
use crate::geometry::{Bounds, Point, Solid, point};
use crate::model::{DeckIndex, Direction};

/// The share of open ground that slots cover, until a packing has shown better.
const FIRST_DENSITY: f64 = 0.865;
/// A lane spoils this many times its own area, since cars do not fit its edges.
const LANE_WASTE: f64 = 1.35;
/// Cargo that is last in and first out can use this share of what lanes take.
const LANE_USE: f64 = 0.55;
const LONGEST_STEP: f64 = 50.0;
const STATIONS: usize = 64;

/// A set of a deck's aisles, as a bit each: the spines of the two ends, and then the trunk.
pub(super) type AisleSet = usize;
pub(super) const TRUNK: AisleSet = 4;

/// So many units of a consignment, across the whole width of a deck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slice {
    pub cargo: usize,
    pub units: usize,
}

/// From each of the [`ENDS`] inwards, in the order of their consignments.
pub(super) type Stacks = [Vec<Slice>; 2];

/// Running totals from one end, at even steps of area.
#[derive(Clone, Copy, Default)]
struct Station {
    lost: f64,
    /// Of the area that is left, about the centreline and the middle of the ship.
    moment: Point,
}

pub(super) struct Hold {
    pub deck: DeckIndex,
    pub aisles: Aisles,
    pub trunk: Vec<Bounds>,
    /// The ports at which the lanes of cargo that is aboard already cross it.
    pub traffic: PortSet,
    /// Whether other cargo stands on it already.
    pub has_cargo: bool,
    pub area: f64,
    pub width: f64,
    pub density: f64,
    /// In metres: the longest step in a block's edge that it may have the room for.
    pub longest_step: f64,
    /// For each end and each set of aisles.
    stations: [Vec<Vec<Station>>; 2],
    /// The x of each station, from aft.
    xs: Vec<f64>,
}

/// Where a slice comes to lie, in square metres from its end.
#[derive(Clone, Copy)]
pub(super) struct Laid {
    pub slice: Slice,
    pub end: usize,
    pub avoids: AisleSet,
    /// It is in nobody's way, wherever it stands.
    pub is_free: bool,
    pub from: f64,
    pub to: f64,
    /// Of its units, from the middle of the ship.
    pub centre: Point,
}

impl Hold {
    pub fn new(stower: &Stower, deck: DeckIndex, aisles: Aisles, midship: f64) -> Option<Self> {
        let (view, ground) = (stower.inspection.deck(deck), aisles.ground.as_ref()?);
        let (extent, trunk) = (ground.bounds(), rectangles(view, &aisles.trunk));
        let (ports, kept): (Vec<_>, Vec<_>) = stower.lanes.on(deck).unzip();
        let cargo = (0..view.units.len()).map(|unit| view.index().bounds(unit).grown(0.6)).collect();
        let masks =
            [aisles.spines[0].clone(), aisles.spines[1].clone(), [trunk.clone(), kept.concat()].concat(), cargo].map(
                |areas: Vec<Bounds>| {
                    let mut mask = Raster::over(view.site().plating.bounds(), false);
                    areas.into_iter().for_each(|area| mask.paint(area, true));
                    mask
                },
            );
        // Each square of open ground from aft, with the aisles that it is in.
        let side = (extent.size().element_product() / 8_000.0).sqrt().max(0.5);
        let [columns, rows] = extent.size().to_array().map(|metres| (metres / side).ceil() as u32);
        let step = extent.size() / point(columns.into(), rows.into());
        let centres =
            (0..columns).cartesian_product(0..rows).map(|(x, y)| extent.min + (point(x.into(), y.into()) + 0.5) * step);
        let open = centres.filter(|&at| ground.contains(at) && !masks[3].at(at));
        let mut squares = open
            .map(|at| (at, (0..3).filter(|&aisle| masks[aisle].at(at)).map(|aisle| 1 << aisle).sum::<AisleSet>()))
            .collect_vec();
        if squares.len() < STATIONS {
            return None;
        }
        let xs = (0..=STATIONS).map(|station| squares[station * (squares.len() - 1) / STATIONS].0.x).collect_vec();
        let (square, area) = (step.element_product(), step.element_product() * squares.len() as f64);
        let stations = ENDS.map(|end| {
            if end == End::Forward {
                squares.reverse();
            }
            let totals = |avoided: AisleSet| {
                let mut all = vec![Station::default(); STATIONS + 1];
                let mut total = Station::default();
                for (index, &(at, aisles)) in squares.iter().enumerate() {
                    match aisles & avoided {
                        0 => total.moment += square * (at - point(midship, 0.0)),
                        _ => total.lost += square * LANE_WASTE,
                    }
                    all[index * STATIONS / squares.len() + 1] = total;
                }
                all
            };
            (0..2 * TRUNK).map(totals).collect()
        });
        Some(Self {
            deck,
            trunk,
            traffic: port_set(ports),
            area,
            width: area / extent.size().x,
            density: FIRST_DENSITY,
            longest_step: if view.units.is_empty() { LONGEST_STEP } else { 0.0 },
            has_cargo: !view.units.is_empty(),
            stations,
            xs,
            aisles,
        })
    }

    fn station(&self, end: usize, avoids: AisleSet, area: f64) -> Station {
        let place = (area / self.area).min(0.999_999) * STATIONS as f64;
        let (all, share) = (&self.stations[end][avoids], place.fract());
        let (low, high) = (all[place as usize], all[place as usize + 1]);
        Station { lost: low.lost + (high.lost - low.lost) * share, moment: low.moment.lerp(high.moment, share) }
    }

    /// The x that lies so many square metres from an end.
    pub fn x_at(&self, end: usize, area: f64) -> f64 {
        let share = (area / self.area).min(1.0);
        let place = (if end == 0 { share } else { 1.0 - share }).min(0.999_999) * STATIONS as f64;
        self.xs[place as usize] + (self.xs[place as usize + 1] - self.xs[place as usize]) * place.fract()
    }

    /// The square metres between an end and an x.
    pub fn area_to(&self, end: usize, x: f64) -> f64 {
        let next = self.xs.partition_point(|&station| station < x).clamp(1, STATIONS);
        let share = ((x - self.xs[next - 1]) / (self.xs[next] - self.xs[next - 1]).max(1e-6)).clamp(0.0, 1.0);
        let from_aft = self.area * (next as f64 - 1.0 + share) / STATIONS as f64;
        if end == 0 { from_aft } else { self.area - from_aft }
    }

    /// Lays both stacks into `laid`, with other decks' cars passing at the `traffic` ports. Gives the square metres by
    /// which they are too long, which is negative if there is room to spare.
    pub fn lay(
        &self,
        stacks: &Stacks,
        traffic: PortSet,
        cargo: &[Consignment],
        directions: &[Direction],
        laid: &mut Vec<Laid>,
    ) -> f64 {
        let between = |a: Slice, b: Slice| {
            self.width * cargo[a.cargo].slot.directed.distance_from(&cargo[b.cargo].slot.directed, directions)
        };
        laid.clear();
        let traffic = traffic | self.traffic;
        let ports_of = |slices: &[Slice]| slices.iter().fold(0, |ports, slice| ports | cargo[slice.cargo].ports);
        let all_ports = ports_of(&stacks[0]) | ports_of(&stacks[1]);
        let (mut lost, mut free) = (0.0, 0.0);
        for (end, stack) in stacks.iter().enumerate() {
            let (first, mut deeper) = (laid.len(), 0);
            for (index, &slice) in stack.iter().enumerate() {
                let own = &cargo[slice.cargo];
                let blocks = |ports: PortSet| usize::from(own.stays_through & ports != 0);
                let others = ports_of(&stacks[1 - end]) | ports_of(&stack[index + 1..]);
                let avoids = blocks(deeper) << end | blocks(others) << (1 - end) | (blocks(traffic) * TRUNK);
                // Cargo that is never aboard with it leaves it the same ground.
                let mut from = 0.0_f64;
                for other in laid[first..].iter().filter(|other| cargo[other.slice.cargo].legs().meet(own.legs())) {
                    from = from.max(other.to + between(other.slice, slice));
                }
                // Where two blocks meet, their rows do not fit each other.
                let area = slice.units as f64 * own.slot.slot_area / self.density + self.width;
                let start = self.station(end, avoids, from);
                let mut to = from + area;
                if avoids != 0 {
                    for _ in 0..2 {
                        to = from + area + self.station(end, avoids, to).lost - start.lost;
                    }
                }
                let centre = (self.station(end, avoids, to).moment - start.moment) / area;
                let is_free = blocks(traffic | all_ports) == 0;
                lost += to - from - area;
                free += if is_free { area } else { 0.0 };
                laid.push(Laid { slice, end, avoids, is_free, from, to, centre });
                deeper |= own.ports;
            }
        }
        let (aft, forward) = laid.split_at(stacks[0].len());
        let mut longest = laid.iter().map(|own| own.to).fold(0.0, f64::max);
        for (a, b) in aft.iter().cartesian_product(forward) {
            let both = a.to + b.to + between(a.slice, b.slice);
            if both > longest && cargo[a.slice.cargo].legs().meet(cargo[b.slice.cargo].legs()) {
                longest = both;
            }
        }
        longest - self.area - (LANE_USE * lost).min(free)
    }
}
