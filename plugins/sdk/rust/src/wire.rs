//! The format of docs/dev/plugin-abi.md. The host is trusted to keep to it.

use crate::{Answer, Ask, Member, Node, Request, Resources};

pub struct Reader<'a> {
    pub rest: &'a [u8],
    /// How many amounts a [`Resources`] has.
    pub resources: usize,
}

impl Reader<'_> {
    pub fn long(&mut self) -> i64 {
        let (word, rest) = self.rest.split_at(8);
        self.rest = rest;
        i64::from_le_bytes(word.try_into().unwrap())
    }

    pub fn index(&mut self) -> usize {
        self.long() as usize
    }

    /// Reads an index, where -1 is none.
    pub fn maybe_index(&mut self) -> Option<usize> {
        self.long().try_into().ok()
    }

    pub fn flag(&mut self) -> bool {
        self.long() != 0
    }

    pub fn float(&mut self) -> f64 {
        f64::from_bits(self.long() as u64)
    }

    pub fn text(&mut self) -> String {
        let length = self.index();
        let (padded, rest) = self.rest.split_at(length.div_ceil(8) * 8);
        self.rest = rest;
        String::from_utf8_lossy(&padded[..length]).into_owned()
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.index()).map(|_| item(self)).collect()
    }

    pub fn amounts(&mut self) -> Resources {
        (0..self.resources).map(|_| self.float()).collect()
    }

    pub fn node(&mut self) -> Node {
        Node {
            id: self.index(),
            name: self.text(),
            rack: self.text(),
            label: self.text(),
            capacity: self.amounts(),
            free: self.amounts(),
            containers: self.index(),
        }
    }

    /// Reads the record, or takes it from those of the last call, and then its fullness.
    pub fn ask(&mut self, known: Option<&Ask>) -> Ask {
        let ask = known.cloned().unwrap_or_else(|| Ask {
            request: Request {
                size: self.amounts(),
                am: self.flag(),
                hosts: self.list(Self::index),
                racks: self.list(Self::text),
            },
            app_id: self.index(),
            app: self.text(),
            stage: self.text(),
            user: self.text(),
            queue: self.text(),
            submit_ms: self.long(),
            pending: self.long(),
            duration_ms: self.long(),
            remaining: self.amounts(),
            fullness: 0.0,
        });
        Ask { fullness: self.float(), ..ask }
    }

    pub fn member(&mut self) -> Member {
        Member {
            id: self.index(),
            name: self.text(),
            is_user: self.flag(),
            weight: self.float(),
            priority: self.long(),
            min: self.amounts(),
            max: self.amounts(),
            used: self.amounts(),
            demand: self.amounts(),
            used_seconds: self.amounts(),
        }
    }

    /// Reads a set of node IDs.
    pub fn ids(&mut self) -> Vec<usize> {
        let mut ids = Vec::new();
        for w in 0..self.index() {
            let mut word = self.long() as u64;
            while word != 0 {
                ids.push(64 * w + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        ids
    }
}

pub fn encode(answer: Answer) -> Vec<u8> {
    match answer {
        Answer::Choose { index, score } => [1, index as u64, score.to_bits()].map(u64::to_le_bytes).concat(),
        Answer::Decline { reason, retry_ms } => {
            let mut bytes = [0, reason.len() as u64].map(u64::to_le_bytes).concat();
            bytes.extend(reason.bytes());
            bytes.resize(bytes.len().div_ceil(8) * 8, 0);
            bytes.extend(retry_ms.to_le_bytes());
            bytes
        }
    }
}
