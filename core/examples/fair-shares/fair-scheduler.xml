<?xml version="1.0"?>
<allocations>
  <queue name="batch">
    <weight>2</weight>
  </queue>

  <!-- Owed a quarter of the cluster within 30 seconds, whoever holds it. -->
  <queue name="dashboards">
    <minResources>131072 mb, 32 vcores</minResources>
    <minSharePreemptionTimeout>30</minSharePreemptionTimeout>
    <allowPreemptionFrom>false</allowPreemptionFrom>
  </queue>

  <!-- Each analyst gets a queue here, and takes back a fair share after two minutes. -->
  <queue name="users" type="parent">
    <maxChildResources>30%</maxChildResources>
    <fairSharePreemptionTimeout>120</fairSharePreemptionTimeout>
    <fairSharePreemptionThreshold>0.8</fairSharePreemptionThreshold>
  </queue>

  <user name="ben">
    <maxRunningApps>1</maxRunningApps>
  </user>

  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
    <rule name="nestedUserQueue">
      <rule name="default" queue="root.users"/>
    </rule>
  </queuePlacementPolicy>
</allocations>
