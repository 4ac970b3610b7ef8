//! A block that is laid anew in free ground: under the pointer, in another block's place, or closed up.

use itertools::Itertools;

use super::lanes::Grain;
use super::{Access, End, FillOptions, Room};
use crate::check::{DeckView, Inspection, Profile};
use crate::geometry::{Bounds, Grid, Point, Pose, Region, point};
use crate::model::{DeckIndex, Lot, LotIndex, Placement, Plan, Unit};
use crate::progress::{Cancelled, Progress};
use crate::summary::{BLOCK_REACH, Block, block_reach, blocks, cluster};

/// Whether most of them have their noses to the stern.
pub fn faces_aft(poses: impl Iterator<Item = Pose>) -> bool {
    poses.map(|pose| pose.frame().forward.x).sum::<f64>() < 0.0
}

/// Units face their way out, so a block's open end is the row that it faces with.
pub fn from_the_open_end(mut units: Vec<Unit>) -> Vec<Unit> {
    let sense = if faces_aft(units.iter().map(|unit| unit.pose)) { 1.0 } else { -1.0 };
    units.sort_by_key(|unit| ((sense * unit.pose.at.x).round() as i64, (unit.pose.at.y * 100.0) as i64));
    units
}

/// At most so many of some places that hang together with `kin`, the nearest to it first.
pub(super) fn grown_from(kin: &[Pose], places: Vec<Pose>, slot: &Profile, most: usize) -> Vec<Pose> {
    let all = [kin, &places].concat();
    let index = Grid::new(all.iter().map(|&pose| slot.at(pose).footprint().bounds()).collect());
    let (mut order, mut is_taken) =
        ((0..kin.len()).collect_vec(), (0..all.len()).map(|own| own < kin.len()).collect_vec());
    // Those that touch first, and then those across a lane.
    for reach in [block_reach(slot), BLOCK_REACH] {
        let mut next = 0;
        while next < order.len() && order.len() < kin.len() + most {
            for other in index.all(index.bounds(order[next]).grown(reach)) {
                order.extend((!std::mem::replace(&mut is_taken[other], true)).then_some(other));
            }
            next += 1;
        }
    }
    order[kin.len()..].iter().take(most).map(|&own| all[own]).collect()
}

/// Units of like cargo that are to be laid as one block.
#[derive(Clone, Debug)]
pub struct Flowing {
    pub units: Vec<Placement>,
    /// As large and as heavy as any of them.
    slot: Profile,
    /// The largest of their lots.
    pub lot: LotIndex,
    options: FillOptions,
    /// Its length and breadth as it stood, whose proportion it keeps where it can.
    size: Point,
}

/// The free places of one deck.
pub struct Places {
    poses: Vec<Pose>,
    /// For each, the stretch of free ground that it is in.
    stretch: Vec<usize>,
}

impl Flowing {
    /// `None` unless they are all of like cargo.
    pub fn new(inspection: &Inspection, units: Vec<Placement>) -> Option<Self> {
        let (plan, lots) = (inspection.plan(), units.iter().map(|own| own.unit.lot).unique().collect_vec());
        lots.iter().map(|&lot| inspection.like_cargo().group_of(lot)).all_equal_value().ok()?;
        let lot = *lots.iter().max_by_key(|&&lot| (plan.lots[lot].length * 1000.0) as u64)?;
        let most =
            |figure: fn(&Lot) -> Option<f64>| lots.iter().filter_map(|&lot| figure(&plan.lots[lot])).reduce(f64::max);
        let (width, height) = (most(|lot| Some(lot.width))?, most(|lot| lot.height));
        let largest = Lot {
            width,
            height,
            weight: most(|lot| lot.weight),
            axle_load: most(|lot| lot.axle_load),
            ..plan.lots[lot].clone()
        };
        let faces_aft = faces_aft(units.iter().map(|own| own.unit.pose));
        let options =
            FillOptions { faces_aft, start: if faces_aft { End::Forward } else { End::Aft }, ..FillOptions::default() };
        let size = inspection.bounds_of(units.iter().filter(|own| own.deck == units[0].deck)).size();
        Some(Self { slot: Profile::new(plan, &largest), lot, options, size, units })
    }

    fn room<'a>(&self, deck: DeckView<'a>) -> Room<'a> {
        Room::new(deck, &self.slot)
    }

    fn among(&self, poses: Vec<Pose>) -> Places {
        let index = Grid::new(poses.iter().map(|&pose| self.slot.at(pose).footprint().bounds()).collect());
        let (mut stretch, mut taken) = (vec![0; poses.len()], vec![false; poses.len()]);
        for seed in 0..poses.len() {
            cluster(&index, seed, BLOCK_REACH, &mut taken, |_| true).into_iter().for_each(|own| stretch[own] = seed);
        }
        Places { poses, stretch }
    }

    /// In straight lanes, and out of the drive lanes if they are known. It is quick enough for a frame.
    pub fn places(&self, deck: DeckView, access: Option<&Access>) -> Places {
        let room = self.room(deck);
        self.among(
            if let Some(access) = access { access.keep_open(room) } else { room }
                .fill_straight(self.options, Grain::Coarse),
        )
    }

    /// In the straight lanes of an area, from the end that is given.
    pub fn places_within(&self, deck: DeckView, area: Bounds, start: End) -> Vec<Pose> {
        self.room(deck)
            .within(Region::rectangle(area))
            .fill_straight(FillOptions { start, ..self.options }, Grain::Coarse)
    }

    /// Only places that have a way and block no other.
    fn proven_places(&self, deck: DeckIndex, area: Option<Bounds>, access: &Access) -> Vec<Pose> {
        let room = self.room(access.inspection.deck(deck));
        let room = if let Some(area) = area { room.within(Region::rectangle(area)) } else { room };
        access.fill(room, self.lot, self.options).unwrap_or_default()
    }

    /// As many of its units as fit in the free ground that is nearest to a point, as a rectangle round that.
    pub fn lay(&self, deck: DeckIndex, places: &Places, at: Point) -> Vec<Placement> {
        let distance = |own: usize| places.poses[own].at.distance_squared(at);
        let nearest = (0..places.poses.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let Some(nearest) = nearest.filter(|&own| distance(own) < REACH * REACH) else { return Vec::new() };
        let centre = places.poses[nearest].at;
        // Lanes are taken whole, so that the sides are straight.
        let cost = |pose: &Pose| {
            let offset = (pose.at - centre).abs();
            [(offset / self.size).max_element(), offset.x, offset.y].map(|figure| (figure * 1e4) as u64)
        };
        let open = places.poses.iter().zip(&places.stretch).filter(|&(_, &stretch)| stretch == places.stretch[nearest]);
        self.at(deck, open.map(|(pose, _)| *pose).sorted_by_cached_key(cost))
    }

    fn at(&self, deck: DeckIndex, poses: impl IntoIterator<Item = Pose>) -> Vec<Placement> {
        self.units.iter().zip(poses).map(|(own, pose)| Placement { deck, ..own.at(pose) }).collect()
    }
}

/// In metres: free ground that is further from the pointer is not meant.
const REACH: f64 = 25.0;

/// Each block goes to the other's place. What does not fit there stays at home, at the back of its own ground. `None` if
/// one of them has no place at all. Units that find none are not in the plan that is given back.
pub fn swap(start: &Inspection, mut blocks: [Flowing; 2], progress: &Progress) -> Result<Option<Plan>, Cancelled> {
    blocks.sort_by(|a, b| {
        (b.units.len() as f64 * b.slot.slot_area).total_cmp(&(a.units.len() as f64 * a.slot.slot_area))
    });
    let [large, small] = blocks;
    let (home, rest) = (large.units[0].deck, start.without(&large.units).without(&small.units));
    let mut access = Access::on_decks(&rest, &[large.lot, small.lot], &[home, small.units[0].deck], progress)?;
    let send = |access: &Access, block: &Flowing, to: &[Placement], in_all_of_the_deck: bool| {
        let (deck, ground) = (to[0].deck, start.bounds_of(to));
        let faces_aft = faces_aft(to.iter().map(|own| own.unit.pose));
        let block =
            Flowing { size: ground.size(), options: FillOptions { faces_aft, ..block.options }, ..block.clone() };
        let area = (!in_all_of_the_deck).then(|| ground.grown(SWAP_REACH));
        block.lay(deck, &block.among(block.proven_places(deck, area, access)), ground.centre())
    };
    let sent = send(&access, &large, &small.units, false);
    access.add(&sent, progress)?;
    let mut places = from_the_open_end(large.units.iter().map(|own| own.unit).collect());
    places.retain(|unit| access.inspection.deck(home).admits(start.body(unit), |_| false));
    let rest = Flowing { units: large.units[sent.len()..].to_vec(), ..large.clone() };
    let stayed = rest.at(home, places.iter().rev().map(|unit| unit.pose));
    access.add(&stayed, progress)?;
    let left_free = large
        .units
        .iter()
        .filter(|own| stayed.iter().all(|other| other.unit.pose != own.unit.pose))
        .copied()
        .collect_vec();
    if sent.is_empty() || left_free.is_empty() {
        return Ok(None);
    }
    let back = send(&access, &small, &left_free, true);
    Ok((!back.is_empty()).then(|| access.inspection.with(&back).plan().clone()))
}

/// In metres: a block that is swapped may spread so far beyond the other's ground.
const SWAP_REACH: f64 = 40.0;
/// And one that is tidied, so far back and to each side.
const TIDY_REACH: Point = point(60.0, 3.0);

/// Lays each block of a deck anew in straight lanes, as far back as it can go. One that would lose a place stays as it is.
pub fn tidy(start: &Inspection, deck: DeckIndex, progress: &Progress) -> Result<Plan, Cancelled> {
    let view = start.deck(deck);
    let loose = |block: Block| {
        let units = block.units.iter().map(|&unit| view.units[unit]).filter(|unit| !view.is_fixed(unit));
        Flowing::new(start, units.map(|unit| Placement { deck, unit }).collect())
    };
    let backwards = |block: &Flowing| if block.options.faces_aft { 1.0 } else { -1.0 };
    let depth = |block: &Flowing| block.units.iter().map(|own| (own.unit.pose.at.x * backwards(block)) as i64).max();
    let deepest_first = blocks(view, |_| true).into_iter().filter_map(loose).sorted_by_key(depth).rev().collect_vec();
    let lots = deepest_first.iter().map(|block| block.lot).unique().collect_vec();
    let mut access = Access::on_decks(start, &lots, &[deck], progress)?;
    for (done, block) in deepest_first.iter().enumerate() {
        progress.report(done, deepest_first.len())?;
        let (before, ground) = (access.inspection.clone(), start.bounds_of(&block.units));
        access.inspection = before.without(&block.units);
        let area = ground.join(ground.shifted(point(backwards(block) * TIDY_REACH.x, 0.0))).grown(TIDY_REACH.y);
        let poses = block.proven_places(deck, Some(area), &access);
        let stood = block.units.iter().map(|own| own.unit.pose).collect_vec();
        let from_the_back = |pose: &Pose| ((-backwards(block) * pose.at.x * 10.0) as i64, (pose.at.y * 10.0) as i64);
        let poses = grown_from(&stood, poses, &block.slot, usize::MAX / 2).into_iter().sorted_by_key(from_the_back);
        let laid = block.at(deck, poses);
        if laid.len() == block.units.len() {
            access.add(&laid, progress)?;
        } else {
            access.inspection = before;
        }
    }
    Ok(access.inspection.plan().clone())
}
