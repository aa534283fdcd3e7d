<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>etl,adhoc</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>75</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.capacity</name><value>25</value></property>
</configuration>
