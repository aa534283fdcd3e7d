/** This explains each of a queue's settings. The key is the last part of the setting's name. */
export const settingHelp = new Map([
  ["capacity", "Guarantee: a percentage of the parent, a weight (2w) or amounts"],
  ["maximum-capacity", "The most that it may borrow up to"],
  ["user-limit-factor", "One user may take this many guarantees"],
  ["minimum-user-limit-percent", "Each user's least part when many compete"],
  ["maximum-am-resource-percent", "The fraction that AMs may hold"],
  ["max-parallel-apps", "Apps that may run at once"],
  ["ordering-policy", "fifo or fair"],
  ["disable_preemption", "true keeps its containers from being taken"],
  ["state", "RUNNING or STOPPED"],
  ["weight", "Its share, against its siblings'"],
  ["minResources", "Owed before any sharing: 10240 mb, 10 vcores"],
  ["maxResources", "Amounts, or a percentage of the cluster"],
  ["maxChildResources", "The maximum of each queue created under it"],
  ["maxRunningApps", "Apps that may run at once"],
  ["maxAMShare", "The fraction of its share that AMs may hold"],
  ["schedulingPolicy", "fair, drf or fifo"],
  ["minSharePreemptionTimeout", "Seconds under its minimum before it preempts"],
  ["fairSharePreemptionTimeout", "Seconds under its threshold before it preempts"],
  ["fairSharePreemptionThreshold", "That threshold, as a fraction of its fair share"],
  ["allowPreemptionFrom", "false keeps its containers from being taken"],
]);

export const shortSetting = (name: string): string => name.replace(/^yarn\.scheduler\.capacity\./, "");
