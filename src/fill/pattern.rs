//! Which lanes to use: the best set for a stretch of deck, by dynamic programming, and the best places to shift.

use itertools::{Itertools, iproduct};

use super::lanes::{Lane, Lanes, mm_down, mm_up};
use crate::geometry::Pose;

/// The places along the deck at which the lanes may shift.
const SHIFTS: usize = 16;
/// A car outweighs everything else. Among equal counts, fewer shifts win, and then fewer cars across.
const CAR: i64 = 1 << 24;
const SHIFT: i64 = 1 << 12;

/// From the first x that footprints may cover to the last, in millimetres.
type Section = (i32, i32);
const WHOLE: Section = (i32::MIN / 2, i32::MAX / 2);

/// Cars in a row: the first one's x, and how many.
struct Run<'a> {
    lane: &'a Lane,
    first: i32,
    count: i64,
}

pub(super) struct Pattern<'a> {
    all: &'a Lanes,
    runs: Vec<Run<'a>>,
}

/// Some of the lanes, ready to be chosen from.
struct Chooser<'a> {
    all: &'a Lanes,
    lanes: Vec<&'a Lane>,
    /// For each lane and each stance, how many lanes lie far enough to starboard of it.
    clear_of: Vec<[usize; 2]>,
}

impl<'a> Chooser<'a> {
    fn new(all: &'a Lanes, lanes: Vec<&'a Lane>) -> Self {
        let clear_of = |lane: &&Lane| {
            [0, all.stances.len() - 1].map(|below| {
                let spacing = mm_up(all.stances[below].spacing(&all.stances[lane.stance]).y).max(1);
                lanes.partition_point(|other| other.y <= lane.y - spacing)
            })
        };
        Self { all, clear_of: lanes.iter().map(clear_of).collect(), lanes }
    }

    /// Where centres may be in a section, for each stance.
    fn limits(&self, (from, to): Section) -> [Section; 2] {
        [0, self.all.stances.len() - 1].map(|stance| {
            let footprint = self.all.stances[stance].footprint;
            (from + mm_up(-footprint.min.x), to + mm_down(-footprint.max.x))
        })
    }

    fn runs(&self, lane: &'a Lane, (from, to): Section) -> impl Iterator<Item = Run<'a>> {
        let (pitch, mut next) = (self.all.stances[lane.stance].pitch, from);
        lane.stretches.iter().filter_map(move |&(start, end)| {
            // Something thin, such as the edge of a panel, may part two stretches by less than a car and its gap.
            let (first, last) = (start.max(next), end.min(to));
            let count = (first <= last).then(|| (last - first) / pitch + 1)?;
            next = first + count * pitch;
            Some(Run { lane, first, count: count.into() })
        })
    }

    /// For each stance and each n, the best score from the first n lanes whose last lane has that stance.
    fn scores(&self, section: Section) -> Vec<[i64; 2]> {
        let (limits, mut best) = (self.limits(section), Vec::with_capacity(self.lanes.len() + 1));
        best.push([0; 2]);
        for (index, (lane, clear_of)) in self.lanes.iter().zip(&self.clear_of).enumerate() {
            let cars: i64 = self.runs(lane, limits[lane.stance]).map(|run| run.count).sum();
            let with_lane = cars * (CAR - lane.stance as i64) + best[clear_of[0]][0].max(best[clear_of[1]][1]);
            let mut next = best[index];
            next[lane.stance] = next[lane.stance].max(with_lane);
            best.push(next);
        }
        best
    }

    fn score(&self, section: Section) -> i64 {
        self.scores(section).last().map_or(0, |best| best[0].max(best[1]))
    }

    /// Of equally good sets, the one that lies hard against the starboard side.
    fn choose(&self, section: Section) -> Vec<Run<'a>> {
        let (best, limits) = (self.scores(section), self.limits(section));
        let (mut runs, mut within) = (Vec::new(), [self.lanes.len(); 2]);
        loop {
            let stance = usize::from(best[within[1]][1] > best[within[0]][0]);
            let score = best[within[stance]][stance];
            if score == 0 {
                return runs;
            }
            let lane = best.partition_point(|scores| scores[stance] < score) - 1;
            runs.extend(self.runs(self.lanes[lane], limits[stance]));
            within = self.clear_of[lane];
        }
    }

    /// The best way to cut the deck into sections that each have lanes of their own, and its score.
    fn sections(&self) -> (i64, Vec<Section>) {
        let stances = &self.all.stances;
        let gaps = iproduct!(stances, stances).map(|(a, b)| a.spacing(b).x - a.footprint.max.x + b.footprint.min.x);
        let gap = mm_up(gaps.fold(0.0, f64::max));
        // Cuts fall between the cars of the lanes that start furthest aft, so that those lose nothing.
        let lengthwise = self.lanes.iter().filter(|lane| lane.stance == 0).flat_map(|lane| &lane.stretches);
        let Some((first, last)) = lengthwise.flat_map(|&(from, to)| [from, to]).minmax().into_option() else {
            return (0, Vec::new());
        };
        let cuts: Vec<_> =
            (first..last).step_by(stances[0].pitch as usize).map(|x| x + mm_up(stances[0].footprint.max.x)).collect();
        let thinned = |most: usize| {
            let every = cuts.len().div_ceil(most).max(1);
            cuts.iter().copied().skip(every - 1).step_by(every)
        };

        let mut best: Vec<(i64, Vec<Section>)> = vec![(0, Vec::new())];
        for end in thinned(SHIFTS).chain([WHOLE.1]) {
            let extended = best.iter().map(|(score, sections)| {
                let section = (sections.last().map_or(WHOLE.0, |last| last.1 + gap), end);
                (score + self.score(section) - SHIFT, [&sections[..], &[section]].concat())
            });
            best.extend(extended.max_by_key(|(score, _)| *score));
        }
        // A block across at the far end may start at any cut.
        let in_two = thinned(256).filter(|_| stances.len() > 1).map(|cut| {
            let sections = vec![(WHOLE.0, cut), (cut + gap, WHOLE.1)];
            (sections.iter().map(|&section| self.score(section) - SHIFT).sum(), sections)
        });
        best.pop().into_iter().chain(in_two).max_by_key(|(score, _)| *score).unwrap_or_default()
    }
}

impl<'a> Pattern<'a> {
    /// The best lanes that run the whole way.
    pub fn straight(all: &'a Lanes) -> Self {
        Self { all, runs: Chooser::new(all, all.lanes.iter().collect()).choose(WHOLE) }
    }

    /// With shifts, wherever they make room for more.
    pub fn best(all: &'a Lanes) -> Self {
        let fine = Chooser::new(all, all.lanes.iter().collect());
        let (_, sections) = Chooser::new(all, all.lanes.iter().filter(|lane| lane.is_coarse).collect()).sections();
        let shifted = Self { all, runs: sections.into_iter().flat_map(|section| fine.choose(section)).collect() };
        let straight = Self { all, runs: fine.choose(WHOLE) };
        if shifted.count() > straight.count() { shifted } else { straight }
    }

    pub fn count(&self) -> usize {
        self.count_up_to(WHOLE.1)
    }

    fn cars_up_to(&self, run: &Run, x: i32) -> i64 {
        let pitch = self.all.stances[run.lane.stance].pitch;
        i64::from((x - run.first).div_euclid(pitch) + 1).clamp(0, run.count)
    }

    fn count_up_to(&self, x: i32) -> usize {
        self.runs.iter().map(|run| self.cars_up_to(run, x) as usize).sum()
    }

    /// The `most` cars nearest the end that is filled first, which make one compact block.
    pub fn poses(&self, most: usize) -> Vec<Pose> {
        let (mut short, mut enough) = (WHOLE.0, WHOLE.1);
        while enough - short > 1 {
            let middle = short.midpoint(enough);
            if self.count_up_to(middle) >= most { enough = middle } else { short = middle }
        }
        let cars = self.runs.iter().flat_map(|run| {
            let pitch = self.all.stances[run.lane.stance].pitch;
            (0..self.cars_up_to(run, enough) as i32).map(move |car| (run.first + car * pitch, run.lane))
        });
        cars.sorted_by_key(|&(x, lane)| (x, lane.y)).take(most).map(|(x, lane)| self.all.pose(lane, x)).collect()
    }
}
