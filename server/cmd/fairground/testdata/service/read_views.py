"""Prints what yarn-api-client, unchanged, reads from the ResourceManager at the address given."""

import sys

from yarn_api_client import ResourceManager


def main(address: str) -> None:
    manager = ResourceManager([address])
    metrics = manager.cluster_metrics().data["clusterMetrics"]
    print(manager.cluster_information().data["clusterInfo"]["haState"], metrics["appsRunning"], metrics["totalMB"])
    info = manager.cluster_scheduler().data["scheduler"]["schedulerInfo"]
    if info["type"] == "capacityScheduler":
        queue = manager.cluster_scheduler_queue("etl")
        print(queue["state"], queue["capacity"], manager.cluster_queue_partition(queue, "")["absoluteCapacity"])
    else:
        print(info["type"], info["rootQueue"]["usedResources"]["memory"] == metrics["allocatedMB"])
    nodes = manager.cluster_nodes(states=["RUNNING"]).data["nodes"]["node"]
    print(len(nodes), manager.cluster_node(nodes[0]["id"]).data["node"]["nodeHostName"])
    (app,) = manager.cluster_applications(states=["RUNNING"], user="ana").data["apps"]["app"]
    print(manager.cluster_application(app["id"]).data["app"]["name"], manager.cluster_application_state(app["id"]).data["state"])
    print(manager.cluster_application_statistics(states=["RUNNING"]).data["appStatInfo"]["statItem"][0]["count"])


main(sys.argv[1])
