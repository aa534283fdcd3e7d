// Package storm is the twin of Storm's Resource Aware Scheduler, and of the parts of
// Nimbus that decide what the scheduler sees. docs/reference/storm.md gives the rules.
// Comments name the classes and methods of Storm 2.8.3.
//
// The code is in the packages below this one. Each imports only those above it in this list.
//
//	resources  amounts of CPU, memory and generic resources
//	status     a topology's status text, and the reason that it is not scheduled
//	config     storm.yaml, the supervisors, and what Nimbus does at a submission
//	cluster    nodes, topologies and workers: state only
//	hooks      calls to plugins
//	strategy   the placing of one topology: DefaultResourceAwareStrategy and the others
//	nimbus     events, rounds, priority and eviction (ResourceAwareScheduler), and the report
//	diagnose   explanations, remedies and advice
package storm
