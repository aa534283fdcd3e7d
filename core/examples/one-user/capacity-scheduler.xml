<?xml version="1.0"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>production,research</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.production.capacity</name>
    <value>75</value>
  </property>

  <!-- Research may borrow the whole cluster when production is quiet. -->
  <property>
    <name>yarn.scheduler.capacity.root.research.capacity</name>
    <value>25</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.research.maximum-capacity</name>
    <value>100</value>
  </property>
</configuration>
