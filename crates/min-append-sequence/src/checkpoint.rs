//! A blend as a checkpoint: its oldest stage, and the weights that were set after that.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::blend::{Blend, check_weights, plan};
use crate::error::{Error, check_source_count};
use crate::stages::split::ONE;
use crate::stages::stage::{Account, Stage};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Blend", deny_unknown_fields)]
struct Stored {
    start: u64,
    sources: Vec<StoredSource>,
    changes: Vec<(u64, Vec<u64>)>,
    forgotten: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSource {
    weight: u64,
    count: u64,
    cap: Option<u64>,
    /// Whole picks, and two 32-bit digits of a fraction, so that formats with doubles keep it.
    owed: (i32, u32, u32),
}

impl Serialize for Blend {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (oldest, all) = (&self.stages[0], || 0..self.caps.len());
        let source = |index| {
            let Account {
                weight,
                count,
                debt,
            } = oldest.account(index);
            let cap = Some(self.caps[index]).filter(|&cap| cap < u64::MAX);
            StoredSource {
                weight,
                count,
                cap,
                owed: ((debt >> 64) as i32, (debt >> 32) as u32, debt as u32),
            }
        };
        let change = |(before, stage): (&Stage, &Stage)| {
            let is_new = |index| {
                let now = stage.account(index);
                now.weight != before.account(index).weight && now.count < self.caps[index]
            };
            // A spent source's weight plays no part, but weights that are all zero would be refused.
            let weight = |index| match stage.account(index) {
                now if stage.tree.is_none() => u64::from(now.count >= self.caps[index]),
                now => now.weight,
            };
            all()
                .any(is_new)
                .then(|| (stage.start, all().map(weight).collect()))
        };
        let changes = self
            .stages
            .iter()
            .zip(&self.stages[1..])
            .filter_map(change)
            .collect();
        let sources = all().map(source).collect();
        Stored {
            start: oldest.start,
            sources,
            changes,
            forgotten: self.first,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blend {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?
            .replay()
            .map_err(de::Error::custom)
    }
}

impl Stored {
    fn replay(self) -> Result<Blend, Error> {
        check_source_count(self.sources.len())?;
        if self.sources.iter().any(|source| source.weight > 0) {
            check_weights(self.sources.iter().map(|source| source.weight))?;
        }
        let caps: Vec<u64> = self
            .sources
            .iter()
            .map(|s| s.cap.unwrap_or(u64::MAX))
            .collect();
        let account = |&StoredSource {
                           weight,
                           count,
                           owed: (whole, high, low),
                           ..
                       }| {
            let debt = i128::from(whole) * ONE + (i128::from(high) << 32) + i128::from(low);
            Account {
                weight,
                count,
                debt,
            }
        };
        let oldest = Stage::new(
            self.start,
            self.sources.iter().map(account).collect(),
            &caps,
        );
        let starts = Vec::from_iter(self.changes.iter().map(|change| change.0).chain([u64::MAX]));
        let mut blend = Blend {
            stages: plan(oldest, &caps, 0, starts[0])?,
            caps,
            first: self.start,
        };
        for ((position, weights), &until) in self.changes.into_iter().zip(&starts[1..]) {
            blend.replan(position, weights, until.max(position))?;
        }
        blend.forget_before(self.forgotten);
        Ok(blend)
    }
}
